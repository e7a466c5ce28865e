/* What a data folder remembers of how it was set up. */
#pragma once

#include "base/calendar.h"
#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

#define SETTINGS_FILE "settings"

typedef struct {
    /* These shape the model, so they are fixed when the folder is made. */
    double half_life_days;
    period_kind period;
    uint64_t seed;
    char language[16]; /* Or empty, for every language. */
    /* These may change. They are remembered so that a run without them does not shrink the model. */
    size_t memory_bytes;
    size_t disk_bytes;    /* Or 0, for no limit. */
    char icu_version[24]; /* In the last run. */
} settings;

enum {
    SETTING_HALF_LIFE = 1,
    SETTING_PERIOD = 2,
    SETTING_SEED = 4,
    SETTING_LANGUAGE = 8,
    SETTING_MEMORY = 16,
    SETTING_DISK = 32,
};

/* ERR_NOT_FOUND for a folder that has none yet. */
status settings_read(const char *dir, settings *out, error *err);
status settings_write(const char *dir, const settings *s, error *err);
bool settings_equal(const settings *a, const settings *b);
/* `chosen` holds SETTING_ flags. A fixed setting that was chosen otherwise than it is stored is ERR_USAGE. */
status settings_check(const settings *stored, unsigned chosen, const settings *wanted, error *err);
/* Replaces what the user did not choose by what is stored. */
void settings_merge(const settings *stored, unsigned chosen, settings *wanted);
const char *settings_period_name(period_kind period);
