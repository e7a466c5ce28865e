/* Work that only the learner can do. A request is a note, so it is durable and reaches the engine from any
 * process. It stays until it has been carried out. */
#pragma once

#include "base/calendar.h"
#include "base/error.h"

#include <stddef.h>

enum { REQUEST_SOURCES_MAX = 1000 };

typedef struct {
    uint64_t id;
    bool forgets;      /* Otherwise it asks for a rebuild, and the rest is unused. */
    time_range within; /* These three are as in story_filter. */
    bool any_source;
    uint32_t sources[REQUEST_SOURCES_MAX];
    size_t source_count;
} request;

/* Gives it an id. */
status requests_add(const char *dir, request *r, error *err);
/* The oldest. ERR_NOT_FOUND if none waits. */
status requests_first(const char *dir, request *out, error *err);
status requests_remove(const char *dir, uint64_t id, error *err);
