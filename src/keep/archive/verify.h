/* Reads all of an archive, to find the damage that SQLite's own check cannot see. */
#pragma once

#include "base/error.h"

/* Every block of text against its checksum, and every page of the index that readers are shown. */
status archive_verify(const char *dir, error *err);
