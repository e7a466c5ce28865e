/* The contexts of a word's uses, each read from the archive once. The samples that one review draws for
 * different times have many uses in common. */
#pragma once

#include "keep/archive/corpus.h"
#include "learn/sketch/vocabulary.h"
#include "meaning/senses/context.h"

/* Start from context_cache_new. */
typedef struct {
    vocabulary keys;
    use_context *contexts;
    uint32_t capacity;
} context_cache;

context_cache context_cache_new(void);
void context_cache_free(context_cache *cache);

void context_cache_put(context_cache *cache, const occurrence *use, const use_context *context);
/* NULL if it is not there. Valid until the next put. */
const use_context *context_cache_get(const context_cache *cache, const occurrence *use);
