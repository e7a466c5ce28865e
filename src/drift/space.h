/* Contexts as unit vectors under one round's model: the smooth inverse frequency mean of their words (Arora,
 * Liang and Ma, ICLR 2017), less the mean context of the stream. Millions of contexts are embedded, so the
 * model's vectors are first folded to fewer dimensions and rounded to bytes, which lets them stay in cache.
 */
#pragma once

#include "base/pool.h"
#include "drift/sighting.h"

enum { SPACE_DIMENSIONS = 128 };

/* Start from {0}. Any number of threads may read one. */
typedef struct {
    const lexicon *lex;
    float *weights;   /* How much each term tells: near 0 for "the", and 0 for numbers and phrases. */
    uint32_t *row_of; /* Terms without a weight share row 0. */
    int8_t (*rows)[SPACE_DIMENSIONS]; /* Its unit vector, times its weight. */
    uint32_t row_count;
    int8_t *storage; /* Holds the rows, from its first whole cache line. */
    float centre[SPACE_DIMENSIONS];
} space;

/* The lexicon is borrowed until the next call. */
void space_update(space *s, const lexicon *lex, pool *threads);
void space_free(space *s);
size_t space_bytes(const space *s);

/* These write SPACE_DIMENSIONS values: zeros if no word is known. */
void space_embed(const space *s, const sighting *u, float *out);
/* The same for words with weights of their own. */
void space_embed_cues(const space *s, const ranked *cues, size_t count, float *out);
void space_embed_atom(const space *s, uint32_t atom, float *out);

/* Starts to fetch what space_embed will read. */
void space_prefetch(const space *s, const sighting *u);

static inline float space_dot(const float *a, const float *b)
{
    return vector_dot(a, b, SPACE_DIMENSIONS);
}
