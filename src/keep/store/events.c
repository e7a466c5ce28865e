#include "keep/store/events.h"

#include "base/memory.h"
#include "base/record.h"
#include "keep/store/sql.h"

#include <math.h>

#define SINCE_VERSION_1                                                                             \
    "ALTER TABLE wishes RENAME TO watchlists;"                                                      \
    "ALTER TABLE progress ADD COLUMN generation INTEGER NOT NULL DEFAULT -1;"                       \
    "ALTER TABLE progress ADD COLUMN inherited INTEGER NOT NULL DEFAULT 0;"                         \
    "CREATE INDEX events_by_time ON events (time);"                                                 \
    "CREATE TABLE trends (time INTEGER, family INTEGER, term TEXT, variants TEXT, cause TEXT,"      \
    "  score INTEGER, since INTEGER, through INTEGER, alerted INTEGER, PRIMARY KEY (time, family))" \
    "  WITHOUT ROWID;"

const database_schema events_schema = {
    .file = "events.db",
    .version = 2,
    .sql =
        "CREATE TABLE events (seq INTEGER PRIMARY KEY, time INTEGER NOT NULL, kind TEXT NOT NULL,"
        "  json TEXT NOT NULL);"
        "CREATE INDEX events_by_kind ON events (kind, seq);"
        "CREATE TABLE subjects (is_sense INTEGER, name TEXT, seq INTEGER, PRIMARY KEY (is_sense, name, seq))"
        "  WITHOUT ROWID;"
        "CREATE TABLE wishes (round INTEGER PRIMARY KEY, bytes BLOB NOT NULL);"
        "CREATE TABLE progress (round INTEGER NOT NULL);"
        "INSERT INTO progress VALUES (0);" SINCE_VERSION_1,
    .upgrades = (const char *const[]){SINCE_VERSION_1},
};

enum { TRIM_EVERY = EVENTS_KEPT / 10, SCORE_UNITS = 10000 };

struct events {
    sqlite3 *db;
};

status events_open(const char *dir, database_access mode, events **out, error *err)
{
    sqlite3 *db;
    *out = NULL;
    TRY(database_open(dir, &events_schema, mode, &db, err));
    *out = NEW(events, 1);
    (*out)->db = db;
    return OK;
}

void events_close(events *e)
{
    if (e)
        database_close(e->db);
    free(e);
}

static status read_number(events *e, const char *sql, uint64_t *out, error *err)
{
    int64_t number = 0;
    TRY(sql_run(e->db, sql, NULL, 0, sql_take_numbers, &number, err));
    *out = (uint64_t)number;
    return OK;
}

status events_last(events *e, uint64_t *seq, error *err)
{
    return read_number(e, "SELECT max(seq) FROM events", seq, err);
}

status events_count_alerts(events *e, uint64_t *count, error *err)
{
    return read_number(e, "SELECT count(*) FROM events WHERE kind = 'alert'", count, err);
}

status events_begin_generation(events *e, uint64_t generation, uint64_t *inherited, error *err)
{
    uint64_t stored;
    TRY(read_number(e, "SELECT generation FROM progress", &stored, err));
    if (stored != generation) {
        TRY(database_run(e->db, "BEGIN IMMEDIATE; DELETE FROM watchlists; DELETE FROM trends", err));
        TRY(SQL_CHANGE(e->db, err,
                       "UPDATE progress SET round = 0, generation = ?,"
                       "  inherited = (SELECT coalesce(max(seq), 0) FROM events)",
                       sql_number((int64_t)generation)));
        TRY(database_run(e->db, "COMMIT", err));
    }
    return read_number(e, "SELECT inherited FROM progress", inherited, err);
}

static status read_watchlist(events *e, uint64_t round, buffer *watchlist, error *err)
{
    buffer_truncate(watchlist, 0);
    return SQL_SELECT(e->db, err, sql_take_bytes, watchlist,
                      "SELECT bytes FROM watchlists WHERE round <= ? ORDER BY round DESC LIMIT 1",
                      sql_number(round));
}

status events_replayed(events *e, uint64_t round, bool *replayed, buffer *watchlist, error *err)
{
    uint64_t last_round;
    TRY(read_number(e, "SELECT round FROM progress", &last_round, err));
    *replayed = round <= last_round;
    return *replayed ? read_watchlist(e, round, watchlist, err) : OK;
}

static status add_event(events *e, uint64_t seq, int64_t time_s, json_object *event, error *err)
{
    json_object *numbered = json_object_new_object();
    record_set_integer(numbered, "seq", (int64_t)seq);
    record_set_time(numbered, "time", time_s);
    json_object_object_foreach(event, name, value)
    {
        json_object_object_add(numbered, name, json_object_get(value));
    }
    const char *json = json_object_to_json_string_ext(numbered, JSON_C_TO_STRING_NOSLASHESCAPE);
    status st = SQL_CHANGE(e->db, err, "INSERT INTO events VALUES (?, ?, ?, ?)", sql_number(seq),
                           sql_number(time_s), sql_text(record_text(event, "kind")), sql_text(span_of(json)));
    json_object_put(numbered);
    return st;
}

/* `formerly` holds the ids that were merged into an event's senses, so that their subscribers hear of it. */
static const char INDEX_SUBJECTS[] =
    "INSERT OR IGNORE INTO subjects SELECT part.path IN ('$.senses', '$.formerly'), replace(part.atom, ' ', "
    "'_'), seq"
    "  FROM events, json_tree(events.json) AS part WHERE seq > ? AND part.atom IS NOT NULL AND"
    "  (part.path IN ('$.words', '$.related', '$.senses', '$.formerly') OR (kind = 'alert' AND part.key = "
    "'phrase'))";

static status trim(events *e, uint64_t last, error *err)
{
    TRY(SQL_CHANGE(
        e->db, err,
        "DELETE FROM events WHERE seq <= ? AND kind NOT IN ('alert', 'sense_born', 'sense_merged')",
        sql_number(last - EVENTS_KEPT)));
    return database_run(e->db, "DELETE FROM subjects WHERE seq NOT IN (SELECT seq FROM events)", err);
}

static status add_events(events *e, int64_t time_s, json_object *list, error *err)
{
    uint64_t before, count = json_object_array_length(list);
    TRY(events_last(e, &before, err));
    for (size_t i = 0; i < count; i++)
        TRY(add_event(e, before + 1 + i, time_s, json_object_array_get_idx(list, i), err));
    TRY(SQL_CHANGE(e->db, err, INDEX_SUBJECTS, sql_number(before)));
    uint64_t last = before + count;
    return last > EVENTS_KEPT && last / TRIM_EVERY != before / TRIM_EVERY ? trim(e, last, err) : OK;
}

static status add_trend(events *e, const trend *t, error *err)
{
    return SQL_CHANGE(e->db, err, "REPLACE INTO trends VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                      sql_number(t->time_s), sql_number((int64_t)t->family), sql_text(t->term),
                      sql_text(t->variants), sql_text(t->cause), sql_number(llround(t->score * SCORE_UNITS)),
                      sql_number(t->since_s), sql_number((int64_t)t->through), sql_number(t->alerted));
}

/* A round that brings nothing new is not written: were it replayed, it could contradict nothing. */
status events_add_round(events *e, const round_record *round, error *err)
{
    buffer held = {0};
    status st = read_watchlist(e, round->number, &held, err);
    bool watchlist_changed = !span_equal(buffer_span(&held), round->watchlist);
    buffer_free(&held);
    if (st != OK || (!watchlist_changed && json_object_array_length(round->events) + round->trend_count == 0))
        return st;
    TRY(database_run(e->db, "BEGIN IMMEDIATE", err));
    if (watchlist_changed)
        TRY(SQL_CHANGE(e->db, err, "INSERT INTO watchlists VALUES (?, ?)", sql_number(round->number),
                       sql_blob(round->watchlist)));
    TRY(add_events(e, round->time_s, round->events, err));
    for (size_t i = 0; i < round->trend_count; i++)
        TRY(add_trend(e, &round->trends[i], err));
    TRY(SQL_CHANGE(e->db, err, "UPDATE progress SET round = ?", sql_number(round->number)));
    return database_run(e->db, "COMMIT", err);
}

status events_replace(events *e, uint64_t seq, json_object *event, error *err)
{
    const char *json = json_object_to_json_string_ext(event, JSON_C_TO_STRING_NOSLASHESCAPE);
    return SQL_CHANGE(e->db, err, "UPDATE events SET json = ? WHERE seq = ?", sql_text(span_of(json)),
                      sql_number((int64_t)seq));
}

status events_compact(events *e, error *err)
{
    return database_run(e->db, "VACUUM; PRAGMA wal_checkpoint(TRUNCATE)", err);
}

typedef struct {
    event_fn *take;
    void *context;
} event_reader;

static status take_event(void *context, sqlite3_stmt *row, error *err)
{
    const event_reader *reader = context;
    const char *json = (const char *)sqlite3_column_text(row, 1);
    return reader->take(reader->context, (uint64_t)sqlite3_column_int64(row, 0), span_of(json), err);
}

status events_read(events *e, const event_filter *filter, event_fn *take, void *context, error *err)
{
    char *sql = memory_printf(
        "SELECT seq, json FROM events WHERE seq > ?1 %s %s %s %s %s ORDER BY seq %s LIMIT ?7",
        filter->through ? "AND +seq <= ?8" : "",
        filter->word.size ? "AND seq IN (SELECT seq FROM subjects WHERE is_sense = 0 AND name = ?2)" : "",
        filter->sense.size ? "AND seq IN (SELECT seq FROM subjects WHERE is_sense = 1 AND name = ?3)" : "",
        filter->kind.size ? "AND kind = ?4" : "", filter->timed ? "AND time >= ?5 AND time < ?6" : "",
        filter->newest_first ? "DESC" : "");
    event_reader reader = {take, context};
    status st =
        SQL_SELECT(e->db, err, take_event, &reader, sql, sql_number(MIN(filter->after, INT64_MAX)),
                   sql_text(filter->word), sql_text(filter->sense), sql_text(filter->kind),
                   sql_number(filter->since_s), sql_number(filter->until_s),
                   sql_number(filter->limit ? (int64_t)filter->limit : -1), sql_number(filter->through));
    free(sql);
    return st;
}

status event_parse(uint64_t seq, span json, json_object **out, error *err)
{
    *out = json.size ? json_tokener_parse(json.data) : NULL;
    if (json_object_is_type(*out, json_type_object))
        return OK;
    json_object_put(*out);
    *out = NULL;
    return fail(err, ERR_CORRUPT, "%s: event %llu is damaged", events_schema.file, (unsigned long long)seq);
}

status event_append(void *list, uint64_t seq, span json, error *err)
{
    json_object *event;
    TRY(event_parse(seq, json, &event, err));
    json_object_array_add(list, event);
    return OK;
}

status events_list(events *e, const event_filter *filter, json_object **out, error *err)
{
    *out = json_object_new_array();
    status st = events_read(e, filter, event_append, *out, err);
    if (st != OK) {
        json_object_put(*out);
        *out = NULL;
    }
    return st;
}

status events_latest_trend(events *e, int64_t *time_s, error *err)
{
    *time_s = TIME_NONE;
    return sql_run(e->db, "SELECT time FROM trends ORDER BY time DESC LIMIT 1", NULL, 0, sql_take_numbers,
                   time_s, err);
}

typedef struct {
    trend_fn *take;
    void *context;
} trend_reader;

static status take_trend(void *context, sqlite3_stmt *row, error *err)
{
    const trend_reader *reader = context;
    trend found = {.family = (uint64_t)sqlite3_column_int64(row, 0),
                   .term = database_column(row, 1),
                   .variants = database_column(row, 2),
                   .cause = database_column(row, 3),
                   .score = sqlite3_column_double(row, 4) / SCORE_UNITS,
                   .time_s = sqlite3_column_int64(row, 5),
                   .since_s = sqlite3_column_int64(row, 6),
                   .through = (uint64_t)sqlite3_column_int64(row, 7),
                   .alerted = sqlite3_column_int(row, 8)};
    return reader->take(reader->context, &found, err);
}

/* Beside max(), SQLite takes the other columns from the row that has the maximum. */
status events_read_trends(events *e, time_range within, uint64_t family, trend_fn *take, void *context,
                          error *err)
{
    return SQL_SELECT(
        e->db, err, take_trend, (&(trend_reader){take, context}),
        "SELECT family, term, variants, cause, max(score) AS best, time, since, through, alerted"
        "  FROM trends WHERE time BETWEEN ?1 AND ?2 AND ?3 IN (0, family)"
        "  GROUP BY family ORDER BY best DESC, term",
        sql_number(within.first_s), sql_number(within.last_s), sql_number((int64_t)family));
}
