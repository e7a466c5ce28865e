/* Any bytes as a page of the index, a page of the catalog, a table of sentences and a block of text. */
#include "base/hash.h"
#include "base/scan.h"
#include "keep/archive/blocks.h"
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

/* The first byte says how many more are the directory, which is given its right hash. */
static void read_block(connection *c, span bytes)
{
    span directory = span_before(span_after(bytes, 1), (uint8_t)span_at(bytes, 0));
    span frames = span_after(bytes, 1 + directory.size), quoted;
    buffer block = {0};
    varint_append(&block, directory.size);
    buffer_append(&block, directory.data, directory.size);
    buffer_append(&block, &(uint32_t){(uint32_t)hash_bytes(directory)}, sizeof(uint32_t));
    buffer_append(&block, frames.data, frames.size);
    if (CHANGE(c, NULL, "REPLACE INTO blocks VALUES (1, ?)", sql_blob(buffer_span(&block))))
        abort();
    block_reader reader = {0};
    for (uint64_t id = 1; id <= 3; id++) {
        block_reader_quote(&reader, c, id, false, 2, 3, &quoted, NULL);
        block_reader_get(&reader, c, id, &(document){0}, NULL);
    }
    block_reader_free(&reader);
    buffer_free(&block);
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
    read_block(&c, bytes);
    return 0;
}
