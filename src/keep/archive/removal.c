/* The two ways in which text leaves the archive: the user forgets it, or it is thinned to fit --disk. */
#include "keep/archive/view.h"
#include "keep/archive/writer.h"

enum {
    BATCH_DOCUMENTS = 1024,
    THINNING_STEPS = 32,   /* Each takes this share of the stories that still have their text. */
    TOMBSTONE_BYTES = 128, /* What stays of a thinned story, about. It does not count against the limit. */
};

typedef struct {
    uint64_t ids[BATCH_DOCUMENTS];
    size_t count;
    const story_filter *filter;
    uint64_t last_seen;
} id_batch;

static status take_if_chosen(void *context, sqlite3_stmt *row, error *err)
{
    (void)err;
    id_batch *batch = context;
    story_info story = {.id = (uint64_t)sqlite3_column_int64(row, 0),
                        .time_s = sqlite3_column_int64(row, 1),
                        .source = (uint32_t)sqlite3_column_int64(row, 2)};
    batch->last_seen = story.id;
    if (story_passes(batch->filter, &story))
        batch->ids[batch->count++] = story.id;
    return OK;
}

/* Blocks are about to be written again, so none may be held in memory. */
static status let_go_of_blocks(archive *a, error *err)
{
    TRY(block_writer_flush(&a->writer, &a->c, err));
    block_writer_free(&a->writer);
    block_reader_free(&a->reader);
    block_reader_free(&indexer_corpus(a->indexer)->blocks);
    return indexer_flush(a->indexer, err);
}

/* Makes the stories in this range whose text is gone absent from a generation's catalog. */
static status hide_stories(archive *a, uint64_t generation, uint64_t after, uint64_t last, error *err)
{
    catalog page = indexer_catalog(a->indexer, generation);
    for (uint64_t number = after + 1; number <= last; number++) {
        story_info story;
        int64_t has_text = false;
        TRY(catalog_get(&page, &a->c, number, &story, err));
        TRY(SELECT(&a->c, err, sql_take_numbers, &has_text,
                   "SELECT NOT is_thinned FROM documents WHERE id = ?", sql_count(story.id)));
        if (story.id && !has_text)
            TRY(catalog_put(&page, &a->c, &(story_info){.number = number}, err));
    }
    return catalog_flush(&page, &a->c, err);
}

static status delete_batch(archive *a, id_batch *batch, error *err)
{
    size_t with_text = 0;
    for (size_t i = 0; i < batch->count; i++) {
        int64_t is_thinned = false;
        TRY(SELECT(&a->c, err, sql_take_numbers, &is_thinned,
                   "DELETE FROM documents WHERE id = ? RETURNING is_thinned", sql_count(batch->ids[i])));
        a->totals.thinned -= (uint64_t)is_thinned;
        if (!is_thinned)
            batch->ids[with_text++] = batch->ids[i];
    }
    return blocks_remove(&a->c, batch->ids, with_text, err);
}

static status delete_documents(archive *a, const story_filter *filter, uint64_t *count, error *err)
{
    id_batch batch = {.filter = filter};
    for (uint64_t after = 0;; after = batch.last_seen) {
        batch.count = 0;
        TRY(SELECT(&a->c, err, take_if_chosen, &batch,
                   "SELECT id, time, source FROM documents WHERE id > ? ORDER BY id LIMIT ?",
                   sql_count(after), sql_number(BATCH_DOCUMENTS)));
        if (batch.last_seen == after)
            return OK;
        *count += batch.count;
        TRY(delete_batch(a, &batch, err));
    }
}

status archive_forget(archive *a, const story_filter *filter, error *err)
{
    uint64_t count = 0;
    TRY(let_go_of_blocks(a, err));
    TRY(delete_documents(a, filter, &count, err));
    if (count == 0)
        return OK;
    a->totals.forgotten += count;
    buffer_truncate(&a->last_source, 0);
    TRY(database_run(a->c.db, "DELETE FROM sources WHERE number NOT IN (SELECT source FROM documents)", err));

    int64_t shown[2] = {0};
    TRY(SELECT(&a->c, err, sql_take_numbers, shown,
               "SELECT generation, indexed FROM generations ORDER BY generation LIMIT ?", sql_number(1)));
    TRY(hide_stories(a, (uint64_t)shown[0], 0, (uint64_t)shown[1], err));
    return archive_begin_replay(a, err);
}

static status drop_index_through(archive *a, uint64_t last, error *err)
{
    segment_list list = {0};
    status st = segments_read(&a->c, a->totals.generation, &list, err);
    for (size_t i = 0; st == OK && i < list.count && list.items[i].last_story <= last; i++)
        st = segment_remove(&a->c, list.items[i].id, err);
    free(list.items);
    TRY(st);
    return CHANGE(&a->c, err, "DELETE FROM sentences WHERE generation = ? AND story <= ?",
                  sql_count(a->totals.generation), sql_count(last));
}

static status thin_through(archive *a, uint64_t last, error *err)
{
    story_filter thinned = ALL_STORIES;
    thinned.after = a->totals.thinned_through;
    thinned.through = last;
    thinned.with_repeats = true;
    id_batch batch = {.filter = &thinned};
    TRY(SELECT(&a->c, err, take_if_chosen, &batch,
               "SELECT id, time, source FROM queue JOIN documents ON id = document"
               " WHERE story > ? AND story <= ? ORDER BY id",
               sql_count(thinned.after), sql_count(last)));
    for (size_t i = 0; i < batch.count; i++)
        TRY(CHANGE(&a->c, err, "UPDATE documents SET is_thinned = 1 WHERE id = ?", sql_count(batch.ids[i])));
    a->totals.thinned += batch.count;
    a->totals.thinned_through = last;
    TRY(blocks_remove(&a->c, batch.ids, batch.count, err));
    TRY(hide_stories(a, a->totals.generation, thinned.after, last, err));
    return drop_index_through(a, last, err);
}

status archive_thin(archive *a, uint64_t last_story, error *err)
{
    const archive_totals *t = &a->totals;
    while (a->config.disk_bytes && !t->is_replaying && t->thinned_through < last_story) {
        uint64_t disk_bytes, step = (last_story - t->thinned_through) / THINNING_STEPS;
        TRY(archive_measure(a, &disk_bytes, err));
        if (disk_bytes <= a->config.disk_bytes + t->thinned * TOMBSTONE_BYTES)
            break;
        TRY(let_go_of_blocks(a, err));
        TRY(thin_through(a, t->thinned_through + CLAMP(step, 1, BATCH_DOCUMENTS), err));
    }
    return indexer_flush(a->indexer, err);
}
