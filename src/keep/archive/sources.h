/* The names of sources, each with a lasting number. Names that differ only in case are one source. */
#pragma once

#include "keep/archive/schema.h"

/* *number is 0 if the name is empty or unknown. */
status sources_find(connection *c, span name, uint32_t *number, error *err);
/* The same, but an unknown name is added. */
status sources_intern(connection *c, span name, uint32_t *number, error *err);
