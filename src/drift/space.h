/* Contexts as unit vectors under one round's model: the smooth inverse frequency mean of their words (Arora,
 * Liang and Ma, ICLR 2017), less the mean context of the stream. */
#pragma once

#include "base/pool.h"
#include "drift/sighting.h"

/* Start from {0}. Any number of threads may read one. */
typedef struct {
    const lexicon *lex;
    float *weights; /* How much each term tells: near 0 for "the", and 0 for numbers and phrases. */
    float *scales;  /* One over the length of each word's vector. */
    float *centre;
} space;

/* The lexicon is borrowed until the next call. */
void space_update(space *s, const lexicon *lex, pool *threads);
void space_free(space *s);

/* Zero if no word of the context is known. */
void space_embed(const space *s, const sighting *u, float *out);
/* The same for words with weights of their own. */
void space_embed_cues(const space *s, const ranked *cues, size_t count, float *out);
