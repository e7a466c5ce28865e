/* What the user asks of the detector. */
#pragma once

#include "base/codec.h"

/* Start from {0}. */
typedef struct {
    uint64_t *hashes; /* Of spellings or of source names, rising. */
    size_t count;
} hash_set;

void hash_set_add(hash_set *set, uint64_t hash);
bool hash_set_has(hash_set set, uint64_t hash);

/* Owns its sets. */
typedef struct {
    hash_set watched, muted_words, muted_sources;
    uint32_t alerts_per_month;
} wishes;

void wishes_free(wishes *w);
void wishes_put(sink *s, const wishes *w);
/* Free the result even if the source failed. */
wishes wishes_get(source *s);
