/* Any bytes as a page of the index, a page of the catalog and a table of sentences. */
#include "keep/archive/catalog.h"
#include "keep/archive/segment.h"
#include "keep/archive/sentences.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void store(connection *c, span bytes)
{
    if (!c->db &&
        (sqlite3_open(":memory:", &c->db) != SQLITE_OK || database_run(c->db, archive_schema.sql, NULL)))
        abort();
    if (CHANGE(c, NULL, "REPLACE INTO pages VALUES (0, ?)", sql_blob(bytes)) ||
        CHANGE(c, NULL, "REPLACE INTO catalog VALUES (0, 0, ?)", sql_blob(bytes)))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static connection c;
    span bytes = {(const char *)data, size};
    store(&c, bytes);
    position_list positions = {0};
    segment_cursor cursor = {.c = &c, .segment.last_story = 1000};
    for (status st = segment_cursor_seek(&cursor, span_of("a"), 3, NULL); st == OK && !cursor.has_ended;
         st = segment_cursor_next(&cursor, NULL))
        positions_decode(cursor.positions, &positions);
    segment_cursor_free(&cursor);
    free(positions.items);
    catalog_get(&(catalog){0}, &c, 1, &(story_info){0}, NULL);
    sentence_table_find(bytes, 0, 100, &(sentence_entry){0});
    return 0;
}
