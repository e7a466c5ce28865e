#include "store/events.h"

#include "base/memory.h"
#include "base/record.h"
#include "formats/date.h"
#include "store/sql.h"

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

static status take_bytes(void *bytes, sqlite3_stmt *row, error *err)
{
    (void)err;
    span column = database_column(row, 0);
    buffer_append(bytes, column.data, column.size);
    return OK;
}

static status read_wishes(events *e, uint64_t round, buffer *wishes, error *err)
{
    buffer_truncate(wishes, 0);
    return SQL_SELECT(e->db, err, take_bytes, wishes,
                      "SELECT bytes FROM wishes WHERE round <= ? ORDER BY round DESC LIMIT 1",
                      sql_number(round));
}

status events_replayed(events *e, uint64_t round, bool *replayed, buffer *wishes, error *err)
{
    uint64_t last_round;
    TRY(read_number(e, "SELECT round FROM progress", &last_round, err));
    *replayed = round <= last_round;
    return *replayed ? read_wishes(e, round, wishes, err) : OK;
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

/* A birth is about its one word alone, as senses are looked up by it. An alert is about its phrases too. */
static const char INDEX_SUBJECTS[] =
    "INSERT OR IGNORE INTO subjects SELECT part.path = '$.senses', replace(part.atom, ' ', '_'), seq"
    "  FROM events, json_tree(events.json) AS part WHERE seq > ? AND part.atom IS NOT NULL AND"
    "  (part.path IN ('$.words', '$.related', '$.senses') OR (kind = 'alert' AND part.key = 'phrase'))";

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
        TRY(SQL_CHANGE(e->db, err, "INSERT INTO wishes VALUES (?, CAST(? AS BLOB))", sql_number(round),
                       sql_text(wishes)));
    TRY(add_events(e, time_s, list, err));
    TRY(SQL_CHANGE(e->db, err, "UPDATE progress SET round = ?", sql_number(round)));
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
        "SELECT seq, json FROM events WHERE seq > ?1 %s %s %s %s ORDER BY seq %s LIMIT ?7",
        filter->word.size ? "AND seq IN (SELECT seq FROM subjects WHERE is_sense = 0 AND name = ?2)" : "",
        filter->sense.size ? "AND seq IN (SELECT seq FROM subjects WHERE is_sense = 1 AND name = ?3)" : "",
        filter->kind.size ? "AND kind = ?4" : "", filter->timed ? "AND time >= ?5 AND time < ?6" : "",
        filter->newest_first ? "DESC" : "");
    event_reader reader = {take, context};
    status st = SQL_SELECT(e->db, err, take_event, &reader, sql, sql_number(MIN(filter->after, INT64_MAX)),
                           sql_text(filter->word), sql_text(filter->sense), sql_text(filter->kind),
                           sql_number(filter->since_s), sql_number(filter->until_s),
                           sql_number(filter->limit ? (int64_t)filter->limit : -1));
    free(sql);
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
