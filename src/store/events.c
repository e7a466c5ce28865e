#include "store/events.h"

#include "base/memory.h"
#include "base/record.h"
#include "formats/date.h"

const database_schema events_schema = {
    .file = "events.db",
    .version = 1,
    .sql =
        "CREATE TABLE events (seq INTEGER PRIMARY KEY, time INTEGER NOT NULL, kind TEXT NOT NULL,"
        "  json TEXT NOT NULL);"
        "CREATE INDEX events_by_kind ON events (kind, seq);"
        "CREATE TABLE subjects (is_sense INTEGER, name TEXT, seq INTEGER, PRIMARY KEY (is_sense, name, seq))"
        "  WITHOUT ROWID;"
        "CREATE TABLE wishes (round INTEGER PRIMARY KEY, bytes BLOB NOT NULL);"
        "CREATE TABLE progress (round INTEGER NOT NULL);"
        "INSERT INTO progress VALUES (0)",
};

enum { TRIM_EVERY = EVENTS_KEPT / 10 };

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

/* Ends a query whose last step gave `code`. */
static status finish(sqlite3_stmt *query, int code, error *err)
{
    status st = code == SQLITE_ROW || code == SQLITE_DONE ? OK : database_fail(sqlite3_db_handle(query), err);
    sqlite3_finalize(query);
    return st;
}

static status read_number(events *e, const char *sql, uint64_t *out, error *err)
{
    sqlite3_stmt *query;
    TRY(database_prepare(e->db, sql, &query, err));
    int code = sqlite3_step(query);
    *out = (uint64_t)sqlite3_column_int64(query, 0);
    return finish(query, code, err);
}

status events_last(events *e, uint64_t *seq, error *err)
{
    return read_number(e, "SELECT max(seq) FROM events", seq, err);
}

static status read_wishes(events *e, uint64_t round, buffer *wishes, error *err)
{
    sqlite3_stmt *query;
    TRY(database_prepare(e->db, "SELECT bytes FROM wishes WHERE round <= ? ORDER BY round DESC LIMIT 1",
                         &query, err));
    sqlite3_bind_int64(query, 1, (int64_t)round);
    int code = sqlite3_step(query);
    span bytes = code == SQLITE_ROW ? database_column(query, 0) : (span){0};
    buffer_truncate(wishes, 0);
    buffer_append(wishes, bytes.data, bytes.size);
    return finish(query, code, err);
}

status events_replayed(events *e, uint64_t round, bool *replayed, buffer *wishes, error *err)
{
    uint64_t last_round;
    TRY(read_number(e, "SELECT round FROM progress", &last_round, err));
    *replayed = round <= last_round;
    return *replayed ? read_wishes(e, round, wishes, err) : OK;
}

/* Runs a statement whose parameters are a number and, if it has one, some bytes. */
static status run_with(events *e, const char *sql, uint64_t number, span bytes, error *err)
{
    sqlite3_stmt *statement;
    TRY(database_prepare(e->db, sql, &statement, err));
    sqlite3_bind_int64(statement, 1, (int64_t)number);
    if (sqlite3_bind_parameter_count(statement) > 1)
        database_bind_text(statement, 2, bytes);
    return finish(statement, sqlite3_step(statement), err);
}

static status add_event(sqlite3_stmt *insert, uint64_t seq, int64_t time_s, json_object *event, error *err)
{
    json_object *numbered = json_object_new_object();
    record_set_integer(numbered, "seq", (int64_t)seq);
    record_set_time(numbered, "time", time_s);
    json_object_object_foreach(event, name, value)
        json_object_object_add(numbered, name, json_object_get(value));
    sqlite3_bind_int64(insert, 1, (int64_t)seq);
    sqlite3_bind_int64(insert, 2, time_s);
    database_bind_text(insert, 3, record_text(event, "kind"));
    database_bind_text(insert, 4,
                       span_of(json_object_to_json_string_ext(numbered, JSON_C_TO_STRING_PLAIN |
                                                                            JSON_C_TO_STRING_NOSLASHESCAPE)));
    status st = database_step(insert, err);
    json_object_put(numbered);
    return st;
}

static const char INDEX_SUBJECTS[] =
    "INSERT OR IGNORE INTO subjects SELECT list.key = 'senses', item.value, seq"
    "  FROM events, json_each(events.json) AS list, json_each(list.value) AS item"
    "  WHERE seq > ? AND list.key IN ('words', 'related', 'senses')";

static status trim(events *e, uint64_t last, error *err)
{
    TRY(run_with(e,
                 "DELETE FROM events WHERE seq <= ? AND kind NOT IN ('alert', 'sense_born', 'sense_merged')",
                 last - EVENTS_KEPT, (span){0}, err));
    return database_run(e->db, "DELETE FROM subjects WHERE seq NOT IN (SELECT seq FROM events)", err);
}

static status add_events(events *e, int64_t time_s, json_object *list, error *err)
{
    uint64_t before, count = json_object_array_length(list);
    sqlite3_stmt *insert;
    TRY(events_last(e, &before, err));
    TRY(database_prepare(e->db, "INSERT INTO events VALUES (?, ?, ?, ?)", &insert, err));
    status st = OK;
    for (size_t i = 0; i < count && st == OK; i++)
        st = add_event(insert, before + 1 + i, time_s, json_object_array_get_idx(list, i), err);
    sqlite3_finalize(insert);
    TRY(st);
    TRY(run_with(e, INDEX_SUBJECTS, before, (span){0}, err));
    uint64_t last = before + count;
    return last > EVENTS_KEPT && last / TRIM_EVERY != before / TRIM_EVERY ? trim(e, last, err) : OK;
}

/* A round that brings nothing new is not written: were it replayed, it could contradict nothing. */
status events_add_round(events *e, uint64_t round, int64_t time_s, json_object *list, span wishes, error *err)
{
    buffer held = {0};
    status st = read_wishes(e, round, &held, err);
    bool wishes_changed = !span_equal(buffer_span(&held), wishes);
    buffer_free(&held);
    if (st != OK || (!wishes_changed && json_object_array_length(list) == 0))
        return st;
    TRY(database_run(e->db, "BEGIN IMMEDIATE", err));
    if (wishes_changed)
        TRY(run_with(e, "INSERT INTO wishes VALUES (?, CAST(? AS BLOB))", round, wishes, err));
    TRY(add_events(e, time_s, list, err));
    TRY(run_with(e, "UPDATE progress SET round = ?", round, (span){0}, err));
    return database_run(e->db, "COMMIT", err);
}

static status prepare_reading(events *e, const event_filter *filter, sqlite3_stmt **out, error *err)
{
    char *sql = memory_printf(
        "SELECT seq, json FROM events WHERE seq > ?1 %s %s %s %s ORDER BY seq %s LIMIT ?7",
        filter->word.size ? "AND seq IN (SELECT seq FROM subjects WHERE is_sense = 0 AND name = ?2)" : "",
        filter->sense.size ? "AND seq IN (SELECT seq FROM subjects WHERE is_sense = 1 AND name = ?3)" : "",
        filter->kind.size ? "AND kind = ?4" : "", filter->timed ? "AND time >= ?5 AND time < ?6" : "",
        filter->newest_first ? "DESC" : "");
    status st = database_prepare(e->db, sql, out, err);
    free(sql);
    TRY(st);
    sqlite3_bind_int64(*out, 1, (int64_t)MIN(filter->after, INT64_MAX));
    database_bind_text(*out, 2, filter->word);
    database_bind_text(*out, 3, filter->sense);
    database_bind_text(*out, 4, filter->kind);
    sqlite3_bind_int64(*out, 5, filter->since_s);
    sqlite3_bind_int64(*out, 6, filter->until_s);
    sqlite3_bind_int64(*out, 7, filter->limit ? (int64_t)filter->limit : -1);
    return OK;
}

status events_read(events *e, const event_filter *filter, event_fn *take, void *context, error *err)
{
    sqlite3_stmt *query;
    TRY(prepare_reading(e, filter, &query, err));
    status st = OK;
    int code = SQLITE_DONE;
    while (st == OK && (code = sqlite3_step(query)) == SQLITE_ROW) {
        const char *json = (const char *)sqlite3_column_text(query, 1);
        st = take(context, (uint64_t)sqlite3_column_int64(query, 0), span_of(json), err);
    }
    TRY(finish(query, code, err));
    return st;
}

static status append_event(void *list, uint64_t seq, span json, error *err)
{
    json_object *event = json.size ? json_tokener_parse(json.data) : NULL;
    if (!json_object_is_type(event, json_type_object)) {
        json_object_put(event);
        return fail(err, ERR_CORRUPT, "%s: event %llu is damaged", events_schema.file,
                    (unsigned long long)seq);
    }
    json_object_array_add(list, event);
    return OK;
}

status events_list(events *e, const event_filter *filter, json_object **out, error *err)
{
    *out = json_object_new_array();
    status st = events_read(e, filter, append_event, *out, err);
    if (st != OK) {
        json_object_put(*out);
        *out = NULL;
    }
    return st;
}

static span first_sense(json_object *event)
{
    return record_value_text(record_item(event, "senses", 0));
}

static bool was_merged(span sense, json_object *merges)
{
    for (size_t i = 0; i < json_object_array_length(merges); i++)
        if (span_equal(sense, first_sense(json_object_array_get_idx(merges, i))))
            return true;
    return false;
}

static born_record record_of(json_object *birth)
{
    born_record sense = {.number = (uint64_t)record_integer(birth, "number"),
                         .cue_count = (uint32_t)MIN(record_count(birth, "cues"), BORN_CUES_MAX)};
    sense.born_s = date_parse(record_text(birth, "time"));
    sense.first_s = date_parse(record_text(birth, "since"));
    for (uint32_t i = 0; i < sense.cue_count; i++) {
        sense.cues[i] = record_value_text(record_item(birth, "cues", i));
        sense.weights[i] = (float)json_object_get_double(record_item(birth, "cue_weights", i));
    }
    return sense;
}

status events_born_senses(events *e, span term, born_fn *take, void *context, error *err)
{
    json_object *births = NULL, *merges = NULL;
    status st = events_list(e, &(event_filter){.word = term, .kind = span_of("sense_born")}, &births, err);
    if (st == OK)
        st = events_list(e, &(event_filter){.word = term, .kind = span_of("sense_merged")}, &merges, err);
    for (size_t i = 0; st == OK && i < json_object_array_length(births); i++) {
        json_object *birth = json_object_array_get_idx(births, i);
        born_record sense = record_of(birth);
        if (!was_merged(first_sense(birth), merges))
            take(context, &sense);
    }
    json_object_put(births);
    json_object_put(merges);
    return st;
}
