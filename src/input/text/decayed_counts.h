/* Exponentially decayed counts of keys, in a set-associative table of fixed size. An occurrence fades as the
 * caller's clock, a count of stories, moves on. When the table is full, keys that are rare and long unseen
 * make way. */
#pragma once

#include "base/codec.h"

typedef struct decayed_counts decayed_counts;

enum { COUNTS_HALF_LIFE_STORIES = 256, DECAYED_COUNTS_BYTES = 1 << 20 };

decayed_counts *decayed_counts_new(void);
void decayed_counts_free(decayed_counts *t);

/* Starts the next story. */
void decayed_counts_next_story(decayed_counts *t);
/* A hint that the key will soon be asked for. */
void decayed_counts_prefetch(const decayed_counts *t, uint64_t key);
/* A key must always come with the same clock. */
float decayed_counts_get(const decayed_counts *t, uint64_t key, uint32_t clock);
/* Counts at most once in a story. */
void decayed_counts_add(decayed_counts *t, uint64_t key, uint32_t clock);

void decayed_counts_save(const decayed_counts *t, sink *s);
void decayed_counts_load(decayed_counts *t, source *s);
