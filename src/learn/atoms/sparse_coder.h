/* Sparse coding by orthogonal matching pursuit (Pati et al. 1993), with two departures. Weights are positive,
 * since a word does not mean the opposite of a discourse. And after one product with every atom, the pursuit
 * looks only at the few dozen that point the vector's way, so it needs no matrix of the atoms' products,
 * which would go stale with every update. */
#pragma once

#include "learn/atoms/code.h"
#include "learn/atoms/int8_screen.h"

enum { PURSUIT_MAX = 12 };

typedef struct {
    const float *rows; /* Unit length. Borrowed. */
    screen screen;     /* The same atoms. Whoever changes a row sets it here too. */
} coder;

coder coder_new(const float *rows, uint32_t count, uint32_t dimensions);
void coder_free(coder *c);

/* Codes `count` vectors with up to `size` atoms each, at most PURSUIT_MAX. Each vector is replaced by its
 * residual. `atoms` and `weights` get `size` entries a vector: heaviest first, then ATOM_NONE with weight 0.
 * Any number of threads may call it. */
void coder_code(const coder *c, float *vectors, size_t count, size_t size, uint16_t *atoms, float *weights);
