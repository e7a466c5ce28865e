/* The catalog: each story's id, time, source and length, by number. Stories lie in pages, so that a search
 * can filter thousands of them with a few reads. */
#pragma once

#include "keep/archive/catalog_cache.h"
#include "keep/archive/schema.h"

enum { CATALOG_PAGE_STORIES = 64 };

/* One page in hand. Start it as (catalog){.generation = generation}. A story whose id is 0 is absent: it was
 * removed, or was never indexed. */
typedef struct {
    uint64_t generation, page;
    catalog_cache *cache; /* Borrowed, or NULL. What is put goes to it too. */
    bool is_loaded, is_changed;
    story_info stories[CATALOG_PAGE_STORIES];
} catalog;

status catalog_get(catalog *cat, connection *c, uint64_t number, story_info *out, error *err);
status catalog_put(catalog *cat, connection *c, const story_info *story, error *err);
/* Stores what was put. */
status catalog_flush(catalog *cat, connection *c, error *err);

/* The story that this one repeats, which is no repeat itself; or else its own number. */
status catalog_find_original(const catalog *cat, connection *c, uint64_t number, uint64_t *original,
                             error *err);
status catalog_add_copy(const catalog *cat, connection *c, uint64_t number, uint64_t copied, error *err);
