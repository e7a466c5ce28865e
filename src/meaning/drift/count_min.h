/* A count-min sketch (Cormode and Muthukrishnan 2005) of 16-bit counters. An estimate is never too low, until
 * a counter is full. A key's counters share one cache line. */
#pragma once

#include "base/codec.h"
#include "base/memory.h"

enum { COUNT_MIN_LINE = 32 }; /* Counters. A key has one in each half of its line. */

/* Owns its counters. */
typedef struct {
    uint16_t *counters;
    size_t line_count; /* A power of two. */
} count_min;

count_min count_min_new(size_t memory_bytes);
void count_min_free(count_min *c);

void count_min_halve(count_min *c);

void count_min_save(const count_min *c, sink *s);
/* Fills an empty sketch, whose size need not be that of the one saved. */
void count_min_load(count_min *c, source *s);

static inline size_t count_min_counters(const count_min *c)
{
    return c->line_count * COUNT_MIN_LINE;
}

/* Keys must be well mixed hashes. Their low bits choose the line, so a sketch folds onto one of half its
 * size. */
static inline uint16_t *count_min_counter(const count_min *c, uint64_t key, size_t which_half)
{
    enum { HALF = COUNT_MIN_LINE / 2 };
    uint16_t *line = c->counters + (key & (c->line_count - 1)) * COUNT_MIN_LINE;
    return line + which_half * HALF + (key >> (56 - 8 * which_half)) % HALF;
}

static inline void count_min_prefetch(const count_min *c, uint64_t key)
{
    __builtin_prefetch(count_min_counter(c, key, 0));
}

static inline uint32_t count_min_get(const count_min *c, uint64_t key)
{
    return MIN(*count_min_counter(c, key, 0), *count_min_counter(c, key, 1));
}

/* Adds 1, or takes it away again, and gives the new estimate. */
static inline uint32_t count_min_add(count_min *c, uint64_t key, int change)
{
    *count_min_counter(c, key, 0) += change;
    *count_min_counter(c, key, 1) += change;
    return count_min_get(c, key);
}

/* Conservative update (Estan and Varghese 2002): closer estimates, but it cannot be undone. */
static inline void count_min_raise(count_min *c, uint64_t key)
{
    uint16_t *a = count_min_counter(c, key, 0), *b = count_min_counter(c, key, 1);
    uint16_t raised = (uint16_t)MIN(MIN(*a, *b) + 1, UINT16_MAX);
    *a = MAX(*a, raised);
    *b = MAX(*b, raised);
}
