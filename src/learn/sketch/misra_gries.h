/* Counts for the terms that wait to enter the vocabulary, in fixed memory.
 *
 * This is the frequent-items summary of Misra and Gries (1982), run on buckets of eight, so that an update
 * reads one cache line. A count is never too high: a newcomer inherits nothing from the term it displaces. */
#pragma once

#include "base/codec.h"

typedef struct misra_gries misra_gries;

misra_gries *misra_gries_new(size_t memory_bytes);
void misra_gries_free(misra_gries *w);

uint32_t misra_gries_count(const misra_gries *w, uint64_t hash);
void misra_gries_add(misra_gries *w, uint64_t hash, uint32_t count);
void misra_gries_remove(misra_gries *w, uint64_t hash);
/* Which of so many parts holds a hash. Threads may work on different parts at once. */
size_t misra_gries_part(const misra_gries *w, uint64_t hash, size_t part_count);
/* Says that this hash is about to be asked for. */
void misra_gries_prefetch(const misra_gries *w, uint64_t hash);
/* Multiplies every count by a factor below 1, rounding at random. */
void misra_gries_decay(misra_gries *w, float factor, uint64_t seed);

void misra_gries_save(const misra_gries *w, sink *s);
/* Fills an empty summary, which may be of another size than the saved one. */
void misra_gries_load(misra_gries *w, source *s);
