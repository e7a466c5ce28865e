/* Makes a data folder from an embedding that was learned elsewhere. */
#pragma once

#include "engine/engine.h"

enum { IMPORT_TERMS_MIN = 50 };

typedef struct {
    const char *path;   /* "-" is stdin. It may be compressed. Of a zip or tar, the first file is read. */
    uint32_t terms_max; /* The memory budget may allow fewer. */
    engine_config engine;
} import_config;

typedef struct {
    uint32_t terms, dimensions, atoms;
    uint64_t left_out; /* Markup, vectors of zeros, and other spellings of a term already taken. */
    bool cut;          /* The file has more than the limits allow. */
} import_report;

/* Refuses a folder that holds any model or text, and changes nothing on failure. */
status import_vectors(const import_config *config, import_report *report, error *err);
