/* The words that often stand right beside a term. They seldom go with more than one of its meanings
 * (Yarowsky, "One sense per collocation", 1993), whatever the subject. */
#pragma once

#include "senses/context.h"

enum { COLLOCATES_MAX = 160, COLLOCATE_NONE = COLLOCATES_MAX };

/* A plain value. A word before the term and the same word after it are two collocates. */
typedef struct {
    size_t count;
    uint32_t keys[COLLOCATES_MAX];
    float telling[COLLOCATES_MAX]; /* Near 0 for "the", and 1 for all but the commonest words. */
} collocates;

/* A use's two collocates, as places in the table, or COLLOCATE_NONE. */
typedef struct {
    uint8_t sides[2];
} flanks;

/* The commonest of those that several uses have. */
void collocates_gather(collocates *out, const lexicon *lex, const context *uses, size_t use_count);
flanks collocates_find(const collocates *table, const context *use);
