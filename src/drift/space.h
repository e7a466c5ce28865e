/* Contexts as unit vectors under one round's model: the smooth inverse frequency mean of their words (Arora,
 * Liang and Ma, ICLR 2017), with the nearest words counting most, less the mean context of the stream.
 * Millions of contexts are embedded, so the words' vectors are rounded to bytes, which keeps them in cache.
 */
#pragma once

#include "base/pool.h"
#include "drift/points.h"
#include "drift/sighting.h"

enum { CACHE_LINE_BYTES = 64 };

/* Start from {0}. Any number of threads may read one. */
typedef struct {
    basis basis;
    float renewed; /* The share of the model's text that has come since the basis was fitted. */

    /* The rest follows from those and the lexicon. */
    const lexicon *lex;
    float *weights;       /* How much each term tells: near 0 for "the", and 0 for numbers and phrases. */
    float telling_weight; /* Lighter words are left out of contexts. */
    point *rows;          /* Each term's unit vector. */
    uint64_t *row_prints; /* The hash of the model's vector that a row was made from. */
    uint32_t row_capacity;
    uint32_t *landmarks, landmark_count; /* The telling words that are common enough to rely on. */
    point *landmark_rows;
    point off_centre; /* The mean context, negated. */
    float (*atoms)[SPACE_DIMENSIONS];
} space;

/* The lexicon, which has just learned so many tokens, is borrowed until the next call. Returns whether the
 * axes have changed, which makes all earlier vectors meaningless. */
bool space_update(space *s, const lexicon *lex, uint32_t new_tokens, pool *threads);
void space_free(space *s);
size_t space_bytes(const space *s);

/* Writes zeros if no word is known. */
void space_embed(const space *s, const sighting *u, point out);
/* Writes the unit vector of words with weights of their own. */
void space_embed_cues(const space *s, const ranked *cues, size_t count, float *out);

/* Offers every landmark, scored by how near it is to a unit vector. */
void space_find_nearest(const space *s, const float *direction, ranking *best);

/* Starts to fetch what space_embed will read. */
void space_prefetch(const space *s, const sighting *u);

static inline float space_dot(const float *a, const float *b)
{
    return vector_dot(a, b, SPACE_DIMENSIONS);
}

void space_put(sink *out, const space *s);
space space_get(source *in);
