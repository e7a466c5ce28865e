/* The words that often stand right beside a term. They seldom go with more than one of its meanings
 * (Yarowsky, "One sense per collocation", 1993), whatever the subject. */
#pragma once

#include "meaning/senses/context.h"

enum { BIGRAMS_MAX = 160, BIGRAM_NONE = BIGRAMS_MAX };

/* A plain value. A word before the term and the same word after it are two bigrams. */
typedef struct {
    size_t count;
    uint32_t keys[BIGRAMS_MAX]; /* FLANKS times the word, plus its side. */
    float telling[BIGRAMS_MAX]; /* Near 0 for "the", and 1 for all but the commonest words. */
} bigrams;

/* A use's two bigrams, as places in the table, or BIGRAM_NONE. */
typedef struct {
    uint8_t sides[2];
} bigram_pair;

/* The commonest of those that several uses have. */
void bigrams_gather(bigrams *out, const lexicon *lex, const use_context *uses, size_t use_count);
bigram_pair bigrams_find(const bigrams *table, const use_context *use);
