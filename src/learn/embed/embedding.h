/* One vector a term, fitted to the pair counts by mini-batch steps. See factorisation.c for the objective. */
#pragma once

#include "learn/embed/sparse_gradient.h"
#include "learn/sketch/pair_counts.h"

/* Odds are raised by this factor, so pairs a little rarer than chance still attract. */
#define PMI_LIFT 1.8f

/* Open to read. Only embedding.c and factorisation.c write. */
typedef struct {
    uint32_t count;
    half *vectors;
    float *weights; /* The a_j with which each vector stands in `gram`. A phrase has 0. */
    float *gram;    /* G = Σ a_j v_j v_jᵀ. */
    float *inverse; /* Of G as it lately was, for preconditioning. */
    uint64_t steps_since_rebuild, steps_until_inversion;
    /* The first `packed_count` vectors again, as steps read them. This is a cache, and no part of the state.
     */
    packed *packed;
    float *packed_units;
    uint32_t packed_count, packed_capacity;
} embedding;

embedding embedding_new(void);
/* The copy takes over the cache. */
embedding embedding_copy(embedding *e);
void embedding_free(embedding *e);

/* Gives each new term of the vocabulary a small random vector, which depends only on its hash and the seed.
 */
void embedding_grow(embedding *e, const vocabulary *terms, const pairs *counts, uint64_t seed, pool *threads);
void embedding_renumber(embedding *e, const renumbering *change, pool *threads);

/* Steps each listed term once, in batches of neighbours in the list. No term may be listed twice. Returns how
 * many steps were refused for not being finite. */
uint64_t embedding_step(embedding *e, const vocabulary *terms, const pairs *counts, const uint32_t *list,
                        size_t list_size, pool *threads);

void embedding_save(const embedding *e, sink *s);
/* Fills an empty embedding. */
void embedding_load(embedding *e, uint32_t term_count, source *s);
