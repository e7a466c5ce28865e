/* The best few of many scored items, best first. Of equal scores, the one offered first ranks higher. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t id;
    float score;
} ranked;

/* Start it as (ranking){items, capacity, 0}, with the caller's array. */
typedef struct {
    ranked *items;
    size_t capacity, count;
} ranking;

static inline void ranking_offer(ranking *r, uint32_t id, float score)
{
    if (r->count < r->capacity)
        r->count++;
    else if (r->count == 0 || !(score > r->items[r->count - 1].score))
        return;
    size_t i = r->count - 1;
    for (; i > 0 && score > r->items[i - 1].score; i--)
        r->items[i] = r->items[i - 1];
    r->items[i] = (ranked){id, score};
}

/* For a long list: best first, and of equal scores the lower id first. */
void ranked_sort(ranked *items, size_t count);
