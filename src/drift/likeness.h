/* How much each of a term's uses is like a chosen group of them, rather than like the stream at large, as a
 * log likelihood ratio. A member is compared with the others only, so a handful cannot vouch for themselves.
 */
#pragma once

#include "drift/cloud.h"

#define LIKENESS_SUBJECT_WEIGHT 8.f
#define LIKENESS_FORM_WEIGHT 0.45f
#define LIKENESS_NOVELTY 0.2f /* The chance that a trait is drawn from the stream, not from the group. */

/* A use's form has three traits: the word on its left, the word on its right, and its capital. */
enum { TRAIT_CASE = SIDE_COUNT, TRAIT_COUNT };

typedef struct {
    const cloud *cloud;
    uint16_t kinds[TRAIT_COUNT][TRAIL_USES_MAX]; /* Uses that share a trait have the same number here. */
    float rarities[TRAIT_COUNT][TRAIL_USES_MAX]; /* 1 / its share of the stream, or 0 if it says nothing. */
} likeness_index;

typedef struct {
    float subject[TRAIL_USES_MAX]; /* The cosine with the group's mean context. */
    float form[TRAIL_USES_MAX];
} likeness;

/* The cloud is borrowed. */
void likeness_prepare(likeness_index *index, const cloud *c, const lexicon *lex);
void likeness_measure(const likeness_index *index, const bool *members, likeness *out);

static inline float likeness_of(const likeness *l, uint32_t place)
{
    return LIKENESS_SUBJECT_WEIGHT * l->subject[place] + l->form[place];
}
