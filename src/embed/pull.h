/* The sparse part of a word's gradient: the hot loop of the embedding. */
#pragma once

#include "base/vector.h"

enum { DIMENSIONS = 256 };

/* The contexts that a word is drawn to. */
typedef struct {
    const uint32_t *contexts;
    const float *weights, *targets;
    size_t count;
} attraction;

/* gradient += Σ_j (target_j − weight_j · (v · v_j)) · v_j, where v_j is row contexts[j] of `vectors`. */
typedef void pull_fn(float *gradient, const float *v, const half *vectors, attraction a);

pull_fn pull_plain; /* The reference. */
pull_fn *pull_best(void);
