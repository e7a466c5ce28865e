/* Weighted sums of terms' directions, without working out any of them. A direction (see lexicon_direction) is
 * a multiple of the term's vector less a multiple of the centre, and three products give both multiples. */
#pragma once

#include "learn/model/lexicon.h"

enum { DIRECTIONS_HELD = 32 };

typedef struct {
    const half *vector;
    float length;      /* Of the vector. */
    float own, centre; /* The two multiples. */
    float cosine;      /* With the sum's `target`. */
} term_direction;

typedef struct {
    const lexicon *lex;
    const float *target;
    float *out;
    float centre_squared, centre_with_target, centre_multiple;
    const half *vectors[DIRECTIONS_HELD]; /* Not yet in `out`. */
    float multiples[DIRECTIONS_HELD];
    size_t held;
} direction_sum;

/* `target` is a unit vector, or NULL if no cosine is wanted. `out` may be NULL if nothing is to be added. */
void direction_sum_begin(direction_sum *s, const lexicon *lex, const float *target, float *out);
term_direction direction_sum_measure(const direction_sum *s, uint32_t term);
void direction_sum_add(direction_sum *s, const term_direction *d, float weight);
/* Only now does `out` hold the sum. */
void direction_sum_end(direction_sum *s);
