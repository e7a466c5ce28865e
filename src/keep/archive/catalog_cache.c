#include "keep/archive/catalog_cache.h"

#include "base/memory.h"

typedef struct {
    uint64_t id;
    int64_t time_s;
    uint32_t source, tokens : 31, is_repeat : 1;
} cached_story;

struct catalog_cache {
    cached_story *ring;
    uint64_t mask;
    uint64_t first, end; /* The numbers that it holds. */
};

catalog_cache *catalog_cache_new(size_t memory_bytes)
{
    size_t capacity = 1;
    while (2 * capacity * sizeof(cached_story) <= memory_bytes)
        capacity *= 2;
    catalog_cache *cache = NEW(catalog_cache, 1);
    *cache = (catalog_cache){NEW(cached_story, capacity), .mask = capacity - 1};
    return cache;
}

void catalog_cache_free(catalog_cache *cache)
{
    if (cache)
        free(cache->ring);
    free(cache);
}

void catalog_cache_put(catalog_cache *cache, const story_info *story)
{
    if (story->number < cache->first)
        return;
    if (story->number > cache->end)
        cache->first = story->number;
    cache->end = MAX(cache->end, story->number + 1);
    cache->first += cache->end - cache->first > cache->mask + 1;
    cache->ring[story->number & cache->mask] =
        (cached_story){story->id, story->time_s, story->source, story->tokens, story->is_repeat};
}

bool catalog_cache_get(const catalog_cache *cache, uint64_t number, story_info *out)
{
    if (number < cache->first || number >= cache->end)
        return false;
    const cached_story *s = &cache->ring[number & cache->mask];
    *out = (story_info){number, s->id, s->time_s, s->source, s->tokens, s->is_repeat};
    return true;
}
