/* A cheap running sign that a term's contexts have moved, which decides whose turn it is for the full test.
 * It works on contexts folded to a few dimensions, and follows the model as that drifts. */
#pragma once

#include "base/codec.h"
#include "base/vector.h"

enum { TREND_DIMENSIONS = 64 };

/* Start from {0}. */
typedef struct {
    half usual[TREND_DIMENSIONS];  /* The slow mean of its contexts. */
    half lately[TREND_DIMENSIONS]; /* The fast sum of their departures from it. */
    float seen;                    /* How many contexts stand behind `usual`. */
    float chance;                  /* The squared length that `lately` would have by chance. */
    float urge;                    /* The case for a test, gathered since the last one. */
} trend;

/* Takes one round's contexts, `count` rows of `dimensions`. */
void trend_add(trend *t, const float *contexts, size_t count, size_t dimensions);

void trend_put(sink *s, const trend *t);
trend trend_get(source *s);
