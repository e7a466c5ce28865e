/* The sparse part of a word's gradient: the hot loop of the embedding. It waits on memory, so it reads
 * contexts at one byte a dimension. */
#pragma once

#include "base/vector.h"

enum { DIMENSIONS = 256 };

/* Cell d holds dimension d in its high byte and dimension d + 128 in its low one. A dimension's value is the
 * cell, or the cell shifted left by 8, times the vector's unit: one shift unpacks both. */
typedef struct {
    int16_t cells[DIMENSIONS / 2];
} packed;

/* Returns the unit. */
float pack(packed *out, const half *v);

/* The contexts that a word is drawn to. */
typedef struct {
    const uint32_t *contexts;
    const float *weights, *targets; /* Beside the contexts. */
    const float *units;             /* For every vector. */
    size_t count;
} attraction;

/* gradient += Σ_j (target_j − weight_j · (v · v_j)) · v_j, where v_j is vectors[contexts[j]]. */
typedef void sparse_gradient_fn(float *gradient, const float *v, const packed *vectors, attraction a);

sparse_gradient_fn sparse_gradient_plain; /* The reference. */
sparse_gradient_fn *sparse_gradient_best(void);
