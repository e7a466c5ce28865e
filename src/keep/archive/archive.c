/* The writer's life and transactions. Adding is in deduplication.c, ordering in queue.c, and removing in
 * removal.c.
 */
#include "input/text/tokenizer.h"
#include "keep/archive/segment.h"
#include "keep/archive/writer.h"

enum {
    SEGMENT_TOKENS_MAX = 8 << 20,
    DISK_BYTES_PER_SEGMENT_TOKEN = 64, /* So that thinning can drop the index in small steps. */
    CACHE_BYTES_MAX = 8 << 20,
};

static status read_total(archive *a, const char *name, uint64_t *value, error *err)
{
    int64_t found = (int64_t)*value;
    TRY(SQL_SELECT(a->c.db, err, sql_take_numbers, &found, "SELECT value FROM totals WHERE name = ?",
                   sql_text(span_of(name))));
    *value = (uint64_t)found;
    return OK;
}

static status write_total(archive *a, const char *name, sql_value value, error *err)
{
    return CHANGE(&a->c, err, "REPLACE INTO totals VALUES (?, ?)", sql_text(span_of(name)), value);
}

static status take_clock(void *context, sqlite3_stmt *row, error *err)
{
    archive *a = context;
    source in = source_of(database_column(row, 0));
    a->clock = stream_clock_load(&in);
    return in.failed ? connection_damaged(&a->c, "its clock", err) : OK;
}

static status read_totals(archive *a, error *err)
{
    a->totals.tokenizer = TOKENIZER_VERSION;
    a->clock = stream_clock_new();
#define READ(name) TRY(read_total(a, #name, &a->totals.name, err));
    EACH_ARCHIVE_TOTAL(READ)
    return SQL_SELECT(a->c.db, err, take_clock, a, "SELECT value FROM totals WHERE name = ?",
                      sql_text(span_of("clock")));
}

static status write_totals(archive *a, error *err)
{
#define WRITE(name) TRY(write_total(a, #name, sql_count(a->totals.name), err));
    EACH_ARCHIVE_TOTAL(WRITE)
    buffer clock = {0};
    sink out = sink_to_buffer(&clock);
    stream_clock_save(&a->clock, &out);
    status st = write_total(a, "clock", sql_blob(buffer_span(&clock)), err);
    buffer_free(&clock);
    return st;
}

/* FAST overwrites deleted rows in the pages that stay, and archive_compact cuts off the pages that go. */
static status set_up(archive *a, const char *dir, error *err)
{
    size_t cache_bytes = MIN(a->config.memory_bytes / 4, CACHE_BYTES_MAX), disk_bytes = a->config.disk_bytes;
    indexer_config for_index = {.memory_bytes = a->config.memory_bytes - cache_bytes,
                                .segment_tokens_max =
                                    MIN(disk_bytes ? disk_bytes / DISK_BYTES_PER_SEGMENT_TOKEN : SIZE_MAX,
                                        (size_t)SEGMENT_TOKENS_MAX)};
    TRY(database_open(dir, &archive_schema, DATABASE_WRITE, &a->c.db, err));
    a->indexer = indexer_new(&a->c, &for_index);
    char *sql = memory_printf("PRAGMA secure_delete = FAST; PRAGMA wal_autocheckpoint = 8000;"
                              "PRAGMA cache_size = -%zu; BEGIN",
                              cache_bytes >> 10);
    status st = database_run(a->c.db, sql, err);
    free(sql);
    TRY(st);
    a->c.needs_transaction = true;
    TRY(read_totals(a, err));
    return indexer_seek(a->indexer, a->totals.generation, 0, err);
}

status archive_open(const char *dir, const archive_config *config, archive **out, error *err)
{
    archive *a = NEW(archive, 1);
    a->config = *config;
    status st = set_up(a, dir, err);
    if (st != OK)
        archive_close(a);
    *out = st == OK ? a : NULL;
    return st;
}

void archive_close(archive *a)
{
    if (!a)
        return;
    indexer_free(a->indexer);
    block_writer_free(&a->writer);
    block_reader_free(&a->reader);
    buffer_free(&a->last_source);
    connection_close(&a->c);
    free(a);
}

status archive_commit(archive *a, error *err)
{
    block_reader_shrink(&a->reader);
    TRY(block_writer_flush(&a->writer, &a->c, err));
    TRY(indexer_flush(a->indexer, err));
    TRY(write_totals(a, err));
    return database_run(a->c.db, "COMMIT; BEGIN", err);
}

status archive_compact(archive *a, error *err)
{
    TRY(database_run(a->c.db, "PRAGMA incremental_vacuum", err));
    TRY(archive_commit(a, err));
    return database_run(a->c.db, "COMMIT; PRAGMA wal_checkpoint(TRUNCATE); BEGIN", err);
}

uint64_t archive_read_position(const char *dir)
{
    archive a = {0};
    if (database_open(dir, &archive_schema, DATABASE_READ, &a.c.db, NULL) == OK)
        read_total(&a, "position", &a.totals.position, NULL);
    connection_close(&a.c);
    return a.totals.position;
}

archive_totals *archive_get_totals(archive *a)
{
    return &a->totals;
}

indexer *archive_indexer(archive *a)
{
    return a->indexer;
}

status archive_measure(archive *a, uint64_t *disk_bytes, error *err)
{
    int64_t pages = 0;
    TRY(SELECT(&a->c, err, sql_take_numbers, &pages,
               "SELECT page_count - freelist_count FROM pragma_page_count, pragma_freelist_count",
               sql_number(0)));
    *disk_bytes = (uint64_t)pages * (uint64_t)archive_schema.page_bytes;
    return OK;
}

static status drop_segments(archive *a, uint64_t generation, error *err)
{
    segment_list list = {0};
    status st = segments_read(&a->c, generation, &list, err);
    for (size_t i = 0; st == OK && i < list.count; i++)
        st = segment_remove(&a->c, list.items[i].id, err);
    free(list.items);
    return st;
}

static status drop_generation(archive *a, uint64_t generation, error *err)
{
    sql_value number = sql_count(generation);
    TRY(drop_segments(a, generation, err));
    TRY(CHANGE(&a->c, err, "DELETE FROM catalog WHERE generation = ?", number));
    TRY(CHANGE(&a->c, err, "DELETE FROM sentences WHERE generation = ?", number));
    TRY(CHANGE(&a->c, err, "DELETE FROM copies WHERE generation = ?", number));
    return CHANGE(&a->c, err, "DELETE FROM generations WHERE generation = ?", number);
}

status archive_begin_replay(archive *a, error *err)
{
    archive_totals *t = &a->totals;
    TRY(indexer_flush(a->indexer, err));
    if (t->is_replaying)
        TRY(drop_generation(a, t->generation, err));
    TRY(CHANGE(&a->c, err, "INSERT INTO generations VALUES (?, 0)", sql_count(++t->generation)));
    TRY(database_run(a->c.db, "DELETE FROM queue; DELETE FROM families", err));
    a->clock = stream_clock_new();
    t->last_queued_id = t->queued = t->thinned_through = 0;
    TRY(archive_enqueue(a, BY_DATE, err));
    t->tokenizer = TOKENIZER_VERSION;
    t->is_replaying = true;
    t->replayed = t->queued;
    t->thinned_before = t->thinned;
    t->late = 0;
    return indexer_seek(a->indexer, t->generation, 0, err);
}

status archive_end_replay(archive *a, error *err)
{
    int64_t shown = 0;
    TRY(SELECT(&a->c, err, sql_take_numbers, &shown, "SELECT min(generation) FROM generations",
               sql_number(0)));
    a->totals.is_replaying = false;
    return (uint64_t)shown < a->totals.generation ? drop_generation(a, (uint64_t)shown, err) : OK;
}
