/* Counts for the terms that wait to enter the vocabulary, in fixed memory.
 *
 * This is the frequent-items summary of Misra and Gries (1982), run on buckets of eight, so that an update
 * reads one cache line. A count is never too high: a newcomer inherits nothing from the term it displaces. */
#pragma once

#include "base/codec.h"

typedef struct waiting waiting;

waiting *waiting_new(size_t memory_bytes);
void waiting_free(waiting *w);

uint32_t waiting_count(const waiting *w, uint64_t hash);
void waiting_add(waiting *w, uint64_t hash, uint32_t count);
void waiting_remove(waiting *w, uint64_t hash);
/* Which of so many parts holds a hash. Threads may work on different parts at once. */
size_t waiting_part(const waiting *w, uint64_t hash, size_t part_count);
/* Says that this hash is about to be asked for. */
void waiting_prefetch(const waiting *w, uint64_t hash);
/* Multiplies every count by a factor below 1, rounding at random. */
void waiting_decay(waiting *w, float factor, uint64_t seed);

void waiting_save(const waiting *w, sink *s);
/* Fills an empty summary, which may be of another size than the saved one. */
void waiting_load(waiting *w, source *s);
