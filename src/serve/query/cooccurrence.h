/* Exact counts of the words that stand in the window around a selection's uses. */
#pragma once

#include "base/numbering.h"
#include "serve/query/selection.h"

typedef struct {
    uint64_t uses;        /* Those that have the word in their window, once or more. */
    uint64_t left, right; /* The same for each half of the window. */
    uint64_t stories;
    size_t spelling_at;
    uint64_t last_use, last_left, last_right, last_story; /* So that none is counted twice. */
} cooccurrent;

typedef struct {
    numbering hashes;
    cooccurrent *words; /* By the numbers of their hashes. */
    size_t capacity;
    buffer spellings;
    uint64_t uses, stories;
} cooccurrences;

/* Free the result in either case. */
status cooccurrences_count(query *q, const selection *s, cooccurrences *out, error *err);
void cooccurrences_free(cooccurrences *c);

static inline span cooccurrent_spelling(const cooccurrences *c, uint32_t word)
{
    return span_of(c->spellings.data + c->words[word].spelling_at);
}
