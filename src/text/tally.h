/* How often each key was seen lately, in a table of fixed size. A sighting fades as the caller's clock, a
 * count of stories, moves on. When the table is full, keys that are rare and long unseen make way. */
#pragma once

#include "base/codec.h"

typedef struct tally tally;

enum { TALLY_HALF_LIFE_STORIES = 256, TALLY_BYTES = 1 << 20 };

tally *tally_new(void);
void tally_free(tally *t);

/* Starts the next story. */
void tally_turn(tally *t);
/* A hint that the key will soon be asked for. */
void tally_prefetch(const tally *t, uint64_t key);
/* A key must always come with the same clock. */
float tally_get(const tally *t, uint64_t key, uint32_t clock);
/* Counts at most once in a story. */
void tally_add(tally *t, uint64_t key, uint32_t clock);

void tally_save(const tally *t, sink *s);
void tally_load(tally *t, source *s);
