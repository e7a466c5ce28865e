#include "keep/archive/verify.h"

#include "keep/archive/view.h"

static status read_document(void *context, sqlite3_stmt *row, error *err)
{
    corpus *c = context;
    return block_reader_get(&c->blocks, &c->c, (uint64_t)sqlite3_column_int64(row, 0), &(document){0}, err);
}

static status read_segment(corpus *c, const segment *s, error *err)
{
    segment_cursor cursor = {.c = &c->c, .segment = *s};
    status st = OK;
    while (st == OK && !cursor.has_ended)
        st = segment_cursor_next(&cursor, err);
    segment_cursor_free(&cursor);
    return st;
}

static status read_all(corpus *c, error *err)
{
    TRY(corpus_begin(c, err));
    TRY(SELECT(&c->c, err, read_document, c, "SELECT id FROM documents WHERE is_thinned = ? ORDER BY id",
               sql_number(false)));
    for (size_t i = 0; i < c->segments.count; i++)
        TRY(read_segment(c, &c->segments.items[i], err));
    for (uint64_t number = 1; number <= c->last_story; number++)
        TRY(catalog_get(&c->catalog, &c->c, number, &(story_info){0}, err));
    return OK;
}

status archive_verify(const char *dir, error *err)
{
    corpus *c;
    TRY(corpus_open(dir, &c, err));
    status st = read_all(c, err);
    corpus_close(c);
    return st;
}
