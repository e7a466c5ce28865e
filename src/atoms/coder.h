/* Sparse coding by orthogonal matching pursuit (Pati et al. 1993), with two departures. Weights are positive,
 * since a word does not mean the opposite of a discourse. And after one product with every atom, the pursuit
 * looks only at the few dozen that point the vector's way, so it needs no matrix of the atoms' products,
 * which would go stale with every update. */
#pragma once

#include "atoms/code.h"

#include <stddef.h>

enum { CODER_BLOCK = 128, PURSUIT_MAX = 12 };

typedef struct {
    const float *rows; /* Unit length. */
    uint32_t count, dimensions;
} atom_set;

/* Codes `count` vectors, at most CODER_BLOCK, with up to `size` atoms each, at most PURSUIT_MAX. Each vector
 * is replaced by its residual. `atoms` and `weights` get `size` entries a vector: heaviest first, then
 * ATOM_NONE with weight 0. `scratch` has room for count × set.count numbers. */
void coder_code(atom_set set, float *vectors, size_t count, size_t size, uint16_t *atoms, float *weights,
                float *scratch);
