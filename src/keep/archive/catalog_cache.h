/* The newest stories of the catalog, in a ring. The learner looks up the stories of a word all over the
 * archive in each round, and would otherwise read a page of the catalog for nearly every one. Any number of
 * threads may get, while none puts. */
#pragma once

#include "keep/archive/corpus.h"

typedef struct catalog_cache catalog_cache;

catalog_cache *catalog_cache_new(size_t memory_bytes);
void catalog_cache_free(catalog_cache *cache); /* NULL is fine. */

/* Keeps a story that is later than any before, or changes one that it holds. */
void catalog_cache_put(catalog_cache *cache, const story_info *story);
bool catalog_cache_get(const catalog_cache *cache, uint64_t number, story_info *out);
