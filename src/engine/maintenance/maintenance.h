/* Checking and copying a data folder, whether or not an engine runs there. */
#pragma once

#include "keep/store/database.h"

#include <stdint.h>

typedef struct {
    const database_schema *const *databases; /* All that a folder may hold, then NULL. */
    /* Hears of each part in turn. `fault` is NULL for a sound one, and then `about` describes it. */
    void (*tell)(void *context, const char *part, const char *about, const error *fault);
    void *context;
} check_options;

/* Reads every file and verifies it, changing nothing. ERR_CORRUPT if any part has a fault. */
status maintenance_check(const char *dir, const check_options *by, error *err);

/* Makes `to`, which must be absent or empty, a data folder with all that was acknowledged before the call. */
status maintenance_backup(const char *dir, const char *to, const database_schema *const *databases,
                          error *err);
