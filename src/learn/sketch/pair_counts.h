/* Decayed co-occurrence counts in bounded memory, listed by row. Counts are in fifths of a nearest neighbour.
 *
 * Rows are dealt out to a fixed number of shards. A shard is a log-structured merge tree: each round adds one
 * immutable run, and runs of like size merge, so work per token stays constant. Nothing is dropped until a
 * shard outgrows its share of the memory. */
#pragma once

#include "base/pool.h"
#include "learn/sketch/sparse_row.h"
#include "learn/sketch/windows.h"

enum { EPOCHS_PER_HALF_LIFE = 16 };

typedef struct pairs pairs;

pairs *pairs_new(void);
/* A copy that shares the original's runs. It may be added to and read, while the original stays as it is. */
pairs *pairs_borrow(const pairs *p);
void pairs_free(pairs *p);

/* What is left of a count after so many epochs. */
float decay_factor(uint64_t epochs);
void pairs_decay(pairs *p, uint64_t epochs);

/* Counts a round's windows, which may have more terms than before. Adds each row's new total to `added`. */
void pairs_add(pairs *p, const windows *w, float *added, pool *threads);
/* Merges runs and keeps within the memory, in the background. It is due after each pairs_add. Call nothing
 * else until pairs_await, which returns how many entries were evicted. */
void pairs_settle(pairs *p, size_t memory_bytes, pool *threads);
uint64_t pairs_await(pairs *p, pool *threads);
void pairs_renumber(pairs *p, const renumbering *change, pool *threads);

/* Leaves a term's row in `out`, unsorted. Any number of threads may read. */
void pairs_row(const pairs *p, uint32_t term, sparse_row *out);
/* Asks for a row that will soon be read, whose pieces lie far apart. */
void pairs_prefetch(const pairs *p, uint32_t term);
/* Each row's total, evicted entries included. */
const float *pairs_totals(const pairs *p);
size_t pairs_bytes(const pairs *p);

void pairs_save(const pairs *p, sink *out);
/* Fills empty pairs. */
void pairs_load(pairs *p, uint32_t term_count, source *in);
