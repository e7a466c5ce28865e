/* A numbered set of terms with their counts. Its arrays are open to read, as a lexicon is a view of them. */
#pragma once

#include "base/codec.h"
#include "learn/sketch/term.h"

typedef struct {
    uint32_t count, capacity;
    buffer spellings;
    uint32_t *spelling_at; /* count + 1 offsets. */
    uint64_t *hashes;
    float *counts, *capitals; /* The owner updates these. */
    uint8_t *kinds;
    uint32_t index_size; /* A power of two, at least twice the count. */
    uint32_t *index;
} vocabulary;

vocabulary vocabulary_new(void);
vocabulary vocabulary_copy(const vocabulary *v);
void vocabulary_free(vocabulary *v);

/* Linear probing in a table with at least one empty slot. Gives the term or TERM_NONE. */
static inline uint32_t index_find(const uint32_t *index, uint32_t size, const uint64_t *hashes, uint64_t hash)
{
    for (uint64_t slot = hash;; slot++) {
        uint32_t term = index[slot & (size - 1)];
        if (term == TERM_NONE || hashes[term] == hash)
            return term;
    }
}

static inline uint32_t vocabulary_find(const vocabulary *v, uint64_t hash)
{
    return index_find(v->index, v->index_size, v->hashes, hash);
}

static inline void vocabulary_prefetch(const vocabulary *v, uint64_t hash)
{
    __builtin_prefetch(&v->index[hash & (v->index_size - 1)]);
}

static inline span vocabulary_spelling(const vocabulary *v, uint32_t term)
{
    return (span){v->spellings.data + v->spelling_at[term], v->spelling_at[term + 1] - v->spelling_at[term]};
}

/* Adds a term that is not there yet, with counts of zero, and returns its number. */
uint32_t vocabulary_add(vocabulary *v, span spelling, uint64_t hash, uint8_t kind);
void vocabulary_renumber(vocabulary *v, const renumbering *change);

void vocabulary_save(const vocabulary *v, sink *s);
/* Fills an empty vocabulary. */
void vocabulary_load(vocabulary *v, source *s);
