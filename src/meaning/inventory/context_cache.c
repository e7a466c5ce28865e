#include "meaning/inventory/context_cache.h"

#include "base/hash.h"
#include "base/memory.h"

static uint64_t key_of(const occurrence *use)
{
    return hash_pair(use->story.number, use->position);
}

context_cache context_cache_new(void)
{
    return (context_cache){.keys = vocabulary_new()};
}

void context_cache_free(context_cache *cache)
{
    vocabulary_free(&cache->keys);
    free(cache->contexts);
}

void context_cache_put(context_cache *cache, const occurrence *use, const use_context *context)
{
    if (context_cache_get(cache, use))
        return;
    uint32_t place = vocabulary_add(&cache->keys, (span){0}, key_of(use), 0);
    RESERVE(cache->contexts, cache->capacity, place + 1);
    cache->contexts[place] = *context;
}

const use_context *context_cache_get(const context_cache *cache, const occurrence *use)
{
    uint32_t place = vocabulary_find(&cache->keys, key_of(use));
    return place == TERM_NONE ? NULL : &cache->contexts[place];
}
