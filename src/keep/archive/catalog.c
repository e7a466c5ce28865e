/* A story is four varints: the steps of its id and its time from the story before, its source, and twice its
 * tokens, plus 1 for a repeat. */
#include "keep/archive/catalog.h"

#include "base/varint.h"

status catalog_flush(catalog *cat, connection *c, error *err)
{
    if (!cat->is_changed)
        return OK;
    char bytes[CATALOG_PAGE_STORIES * 4 * VARINT_BYTES_MAX], *end = bytes;
    story_info before = {0};
    for (const story_info *s = cat->stories; s < cat->stories + CATALOG_PAGE_STORIES; before = *s++) {
        end = varint_write(end, delta_encode(before.id, s->id));
        end = varint_write(end, delta_encode((uint64_t)before.time_s, (uint64_t)s->time_s));
        end = varint_write(end, s->source);
        end = varint_write(end, (uint64_t)s->tokens << 1 | s->is_repeat);
    }
    cat->is_changed = false;
    return CHANGE(c, err, "REPLACE INTO catalog VALUES (?, ?, ?)", sql_count(cat->generation),
                  sql_count(cat->page), sql_blob((span){bytes, (size_t)(end - bytes)}));
}

static status decode_row(void *context, sqlite3_stmt *row, error *err)
{
    (void)err;
    catalog *cat = context;
    source in = source_of(database_column(row, 0));
    story_info before = {0};
    for (story_info *s = cat->stories; s < cat->stories + CATALOG_PAGE_STORIES; before = *s++) {
        s->number = cat->page * CATALOG_PAGE_STORIES + (uint64_t)(s - cat->stories);
        s->id = delta_decode(before.id, get_varint(&in));
        s->time_s = (int64_t)delta_decode((uint64_t)before.time_s, get_varint(&in));
        s->source = (uint32_t)get_varint(&in);
        uint64_t length = get_varint(&in);
        s->tokens = (uint32_t)(length >> 1);
        s->is_repeat = length & 1;
        source_require(&in, s->time_s == TIME_NONE || time_is_possible(s->time_s));
    }
    cat->is_loaded = !in.failed;
    return OK;
}

static status turn_to(catalog *cat, connection *c, uint64_t number, error *err)
{
    uint64_t page = number / CATALOG_PAGE_STORIES;
    if (cat->is_loaded && cat->page == page)
        return OK;
    TRY(catalog_flush(cat, c, err));
    *cat = (catalog){cat->generation, page, cat->cache, .is_loaded = true};
    status st = SELECT(c, err, decode_row, cat, "SELECT data FROM catalog WHERE generation = ? AND page = ?",
                       sql_count(cat->generation), sql_count(page));
    if (st == OK && !cat->is_loaded)
        return connection_damaged(c, "a page of the catalog", err);
    cat->is_loaded = st == OK;
    return st;
}

status catalog_get(catalog *cat, connection *c, uint64_t number, story_info *out, error *err)
{
    if (cat->cache && catalog_cache_get(cat->cache, number, out))
        return OK;
    TRY(turn_to(cat, c, number, err));
    *out = cat->stories[number % CATALOG_PAGE_STORIES];
    return OK;
}

status catalog_put(catalog *cat, connection *c, const story_info *story, error *err)
{
    TRY(turn_to(cat, c, story->number, err));
    cat->stories[story->number % CATALOG_PAGE_STORIES] = *story;
    cat->is_changed = true;
    if (cat->cache)
        catalog_cache_put(cat->cache, story);
    return OK;
}

status catalog_find_original(const catalog *cat, connection *c, uint64_t number, uint64_t *original,
                             error *err)
{
    int64_t found = (int64_t)number;
    TRY(SELECT(c, err, sql_take_numbers, &found,
               "SELECT original FROM copies WHERE generation = ? AND story = ?", sql_count(cat->generation),
               sql_count(number)));
    *original = (uint64_t)found;
    return OK;
}

status catalog_add_copy(const catalog *cat, connection *c, uint64_t number, uint64_t copied, error *err)
{
    uint64_t original;
    TRY(catalog_find_original(cat, c, copied, &original, err));
    return CHANGE(c, err, "REPLACE INTO copies VALUES (?, ?, ?)", sql_count(cat->generation),
                  sql_count(number), sql_count(original));
}
