/* The SQLite files that a data folder may hold, for `check` and `backup`. */
#pragma once

#include "keep/store/database.h"

/* Then NULL. */
extern const database_schema *const folder_databases[];
