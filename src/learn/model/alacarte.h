/* A vector for any word or phrase, from the words around its uses: à la carte embedding (Khodak et al., ACL
 * 2018). The mean of the context words' vectors goes through one linear map. */
#pragma once

#include "input/text/tokenized_text.h"
#include "learn/model/lexicon.h"

typedef struct alacarte alacarte;

/* Start from {0}. Good for one lexicon. */
typedef struct {
    float sum[DIMENSIONS_MAX];
    float weight;
} context_sum;

/* Borrows the lexicon, and takes some tens of milliseconds. Any number of threads may then use it. */
alacarte *alacarte_new(const lexicon *lex);
void alacarte_free(alacarte *a); /* NULL is fine. */

/* Adds the words around one use: `count` tokens from `first`, in the tokenized text of its sentence. */
void context_sum_add(context_sum *contexts, const lexicon *lex, const tokenized_text *words, uint32_t first,
                     uint32_t count);
/* A unit vector that can stand for lexicon_unit_vector. False, and zero, if no context had a known word. */
bool alacarte_induce(const alacarte *a, const context_sum *contexts, float *out);
