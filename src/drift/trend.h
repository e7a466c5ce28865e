/* A cheap running sign that a term's uses have moved, which decides whose turn it is for the full test.
 * Unlike a trail it holds vectors, which it keeps close enough to the model's by forgetting. */
#pragma once

#include "drift/cloud.h"

/* Start from {0}. */
typedef struct {
    half usual[POINT_DIMENSIONS];  /* The slow mean of its points. */
    half lately[POINT_DIMENSIONS]; /* The fast sum of their departures from it. */
    float chance;                  /* The squared length that `lately` would have by chance. */
    float unrest;                  /* By how much it is longer than that, as a rule. */
    float uses, stories;           /* Behind `usual`: the term's uses, and the stream's stories meanwhile. */
    uint32_t last_story;
} trend;

/* Begins from a whole trail, which was gathered from the stories numbered first_story to last_story. */
void trend_begin(trend *t, const cloud *past, uint32_t first_story, uint32_t last_story);
/* Takes the uses since the last call. Returns how strongly they urge a test, for comparing with other terms.
 */
float trend_add(trend *t, const cloud *fresh, uint32_t last_story);

void trend_put(sink *s, const trend *t);
trend trend_get(source *s);
