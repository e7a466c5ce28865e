/* The queue: the order in which the learner takes the documents. It is stored, so that learning again after a
 * crash meets the same stories under the same numbers. */
#include "base/memory.h"
#include "input/text/tokenizer.h"
#include "keep/archive/writer.h"

/* A story is late if it is dated this far behind the stream. A replay is due when one story in LATE_SHARE is,
 * so each replay waits for more text than the last, and a trickle cannot cause one after another. */
#define LATE_S (14 * DAY_S)
enum { LATE_SHARE = 20, LATE_MIN = 50 };

/* The family's first story in the queue, which is `number` if there is no earlier one. */
static status find_first_of(archive *a, int64_t family, int64_t number, int64_t *first, error *err)
{
    *first = number;
    TRY(SELECT(&a->c, err, sql_take_numbers, first,
               "SELECT story FROM families WHERE family = ?1"
               " UNION ALL SELECT story FROM queue WHERE document = ?1 LIMIT 1",
               sql_number(family)));
    return CHANGE(&a->c, err, "REPLACE INTO families VALUES (?, ?)", sql_number(family), sql_number(*first));
}

static status enqueue_row(void *context, sqlite3_stmt *row, error *err)
{
    archive *a = context;
    int64_t id = sqlite3_column_int64(row, 0), time_s = sqlite3_column_int64(row, 1);
    int64_t family = sqlite3_column_int64(row, 2), number = (int64_t)++a->totals.queued, first = number;
    if (family)
        TRY(find_first_of(a, family, number, &first, err));
    if (first == number) {
        stream_clock_observe(&a->clock, time_s);
        a->totals.late += time_s != TIME_NONE && time_s + LATE_S < a->clock.now_s;
    }
    return CHANGE(&a->c, err, "INSERT INTO queue VALUES (?, ?, ?)", sql_number(number), sql_number(id),
                  sql_number(first == number ? 0 : first));
}

status archive_enqueue(archive *a, queue_order order, error *err)
{
    sql_value after = sql_count(a->totals.last_queued_id);
    if (a->totals.last_queued_id == a->totals.last_id)
        return OK;
    a->totals.last_queued_id = a->totals.last_id;
    TRY(block_writer_flush(&a->writer, &a->c, err));
    sql_value undated = sql_number(TIME_NONE);
    TRY(SELECT(&a->c, err, enqueue_row, a,
               "SELECT id, time, family FROM documents NOT INDEXED"
               " WHERE id > ? AND NOT is_thinned AND (time = ? OR ?) ORDER BY id",
               after, undated, sql_number(order == BY_ARRIVAL)));
    if (order == BY_ARRIVAL)
        return OK;
    return SELECT(&a->c, err, enqueue_row, a,
                  "SELECT id, time, family FROM documents INDEXED BY documents_by_time"
                  " WHERE id > ? AND NOT is_thinned AND time > ? ORDER BY time, hash, id",
                  after, undated);
}

status archive_read_queued(archive *a, uint64_t number, queued_story *out, error *err)
{
    int64_t row[4] = {0};
    TRY(SELECT(&a->c, err, sql_take_numbers, row,
               "SELECT id, time, source, original FROM queue JOIN documents ON id = document"
               " WHERE story = ? AND NOT is_thinned",
               sql_count(number)));
    *out = (queued_story){
        .story = {.number = number, .id = (uint64_t)row[0], .time_s = row[1], .source = (uint32_t)row[2]},
        .copied = (uint64_t)row[3]};
    if (out->story.id)
        TRY(block_reader_get(&a->reader, &a->c, out->story.id, &out->doc, err));
    out->doc.time_s = out->story.time_s;
    return OK;
}

bool archive_needs_replay(const archive *a)
{
    const archive_totals *t = &a->totals;
    return t->tokenizer != TOKENIZER_VERSION || t->late >= MAX(t->queued / LATE_SHARE, LATE_MIN);
}
