/* An expression whose uses changed, and what the detector makes of it. */
#pragma once

#include "base/buffer.h"
#include "meaning/drift/cause.h"

#include <stdint.h>

enum { VARIANTS_MAX = 4 };

typedef struct {
    buffer term, variants[VARIANTS_MAX]; /* Spellings. */
    uint32_t variant_count;
    uint64_t family; /* See ngram_family. */
    cause cause;
    float score;       /* The chance that it is a change in the language. */
    int32_t since_day; /* Of its first use in the window, */
    uint32_t stories;  /* and how many there have it. */

    bool is_from_inventory; /* Then its score is no chance, and has its own bar. */
    bool is_only_watched;   /* It would not have been found if it were not watched. */
    bool is_trend, is_alert, is_event;
} finding;

/* Start from {0}. Owns the findings' buffers. */
typedef struct {
    finding *items;
    size_t count, capacity;
} findings;

finding *findings_add(findings *list, span term);
void findings_free(findings *list);
