/* A count-min sketch (Cormode and Muthukrishnan 2005) of 16-bit counters. An estimate is never too low, until
 * a counter is full. A key's counters share one cache line. */
#pragma once

#include "base/codec.h"

/* Owns its counters. */
typedef struct {
    uint16_t *counters;
    size_t line_count; /* A power of two. */
} count_min;

count_min count_min_new(size_t memory_bytes);
void count_min_free(count_min *c);
size_t count_min_counters(const count_min *c);

/* Keys must be well mixed hashes. */
uint32_t count_min_get(const count_min *c, uint64_t key);
void count_min_prefetch(const count_min *c, uint64_t key);
/* These two undo each other. Adding gives the new estimate. */
uint32_t count_min_add(count_min *c, uint64_t key);
void count_min_remove(count_min *c, uint64_t key);
/* Conservative update (Estan and Varghese 2002): closer estimates, but it cannot be undone. */
void count_min_raise(count_min *c, uint64_t key);
void count_min_halve(count_min *c);

void count_min_save(const count_min *c, sink *s);
/* Fills an empty sketch, whose size need not be that of the one saved. */
void count_min_load(count_min *c, source *s);
