/* A cheap running sign that a term's uses have moved, which decides whose turn it is for the full test.
 * Unlike a trail it holds vectors, which it keeps close enough to the model's by forgetting. */
#pragma once

#include "drift/cloud.h"

enum { TREND_FILTER_BITS = 2048 };

/* Only trend.c reads these. */
typedef struct {
    half usual[SPACE_DIMENSIONS];              /* The slow mean of its points. */
    half lately[SPACE_DIMENSIONS];             /* The fast sum of their departures from it. */
    uint8_t neighbours[TREND_FILTER_BITS / 8]; /* A Bloom filter of those in its trail, but for the latest. */
    float filter_age;                          /* The points that have come since it was filled. */

    /* Slow means. */
    float points;            /* How many are behind them. */
    float uses, stories;     /* The term's stories meanwhile, and the stream's. */
    float strange, capitals; /* The shares of points that are unlike the past, and that have a capital. */
    float unrest;            /* By how much `lately` is longer than by chance. */

    /* Fast sums. */
    float chance;         /* The squared length that `lately` would have by chance. */
    float seen, expected; /* The term's stories, and those at its usual rate. */
    float new_capitals;   /* Those beyond the usual share. */
    float estrangement;   /* The evidence that the share of strange points has risen. */

    uint32_t last_use, last_story;
} trend;

/* Both return how strongly the latest uses urge a test, for comparing with other terms. `last_story` is the
 * stream's. This one begins from a cloud of the term's whole trail. */
float trend_begin(trend *t, const space *s, const cloud *all, uint32_t last_story);
/* This one takes the uses that the trail has gained since the last call. */
float trend_add(trend *t, const space *s, const cloud *fresh, const trail *all, uint32_t last_story);
/* Makes the same uses urge less, once they have been tested. */
void trend_calm(trend *t);
/* Call this when terms have new numbers. */
void trend_forget_numbers(trend *t);

void trend_put(sink *s, const trend *t);
trend trend_get(source *s);
