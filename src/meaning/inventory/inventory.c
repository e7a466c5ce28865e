#include "meaning/inventory/inventory.h"

#include "base/memory.h"
#include "keep/store/sql.h"

enum { ROUNDS_KEPT = 4096 };

const database_schema inventory_schema = {
    "senses.db",
    1,
    "CREATE TABLE lexemes (word TEXT PRIMARY KEY, revision INTEGER, is_pinned INTEGER, has_news INTEGER,"
    " reviewed_stories INTEGER, reviewed_uses INTEGER, examined_stories INTEGER, examined INTEGER) WITHOUT "
    "ROWID;"
    "CREATE TABLE senses (word TEXT PRIMARY KEY, data BLOB);"
    "CREATE TABLE legacy_ids (id TEXT PRIMARY KEY, words TEXT) WITHOUT ROWID;"
    "CREATE TABLE rounds (generation INTEGER, story INTEGER, changes BLOB, UNIQUE (generation, story));"
    "CREATE TABLE progress (story INTEGER); INSERT INTO progress VALUES (0)",
    .page_bytes = 4096,
    .many_writers = true,
    .is_precious = true};

struct inventory {
    sqlite3 *db;
};

status inventory_open(const char *dir, database_access mode, inventory **out, error *err)
{
    sqlite3 *db;
    *out = NULL;
    TRY(database_open(dir, &inventory_schema, mode, &db, err));
    *out = NEW(inventory, 1);
    (*out)->db = db;
    return OK;
}

void inventory_close(inventory *v)
{
    if (v)
        database_close(v->db);
    free(v);
}

status inventory_begin(inventory *v, error *err)
{
    return database_run(v->db, "BEGIN IMMEDIATE", err);
}

status inventory_end(inventory *v, status outcome, error *err)
{
    if (outcome == OK)
        outcome = database_run(v->db, "COMMIT", err);
    if (outcome != OK)
        database_run(v->db, "ROLLBACK", NULL);
    return outcome;
}

#define STATUS_COLUMNS \
    "revision, is_pinned, has_news, reviewed_stories, reviewed_uses, examined_stories, examined"
enum { STATUS_COLUMN_COUNT = 7 };

static lexeme_status status_of(sqlite3_stmt *row)
{
    int64_t n[STATUS_COLUMN_COUNT];
    for (int i = 0; i < STATUS_COLUMN_COUNT; i++)
        n[i] = sqlite3_column_int64(row, i);
    return (lexeme_status){(uint64_t)n[0], n[1] != 0,      n[2] != 0, (uint64_t)n[3],
                           (uint64_t)n[4], (uint64_t)n[5], n[6]};
}

typedef struct {
    span word;
    lexeme_status *state;
    lexeme **out;
} lookup;

static status take_lexeme(void *context, sqlite3_stmt *row, error *err)
{
    const lookup *l = context;
    *l->state = status_of(row);
    if (!l->out)
        return OK;
    source data = source_of(database_column(row, STATUS_COLUMN_COUNT));
    *l->out = lexeme_get(&data, l->word);
    return *l->out ? OK
                   : fail(err, ERR_CORRUPT, "%s: the senses of \"%.*s\" are damaged; restore a backup",
                          inventory_schema.file, SPAN_ARGS(l->word));
}

status inventory_get(inventory *v, span word, lexeme_status *state, lexeme **out, error *err)
{
    *state = (lexeme_status){.examined_s = TIME_NONE};
    if (out)
        *out = NULL;
    const char *sql = out ? "SELECT " STATUS_COLUMNS
                            ", data FROM lexemes LEFT JOIN senses USING (word) WHERE word = ?"
                          : "SELECT " STATUS_COLUMNS " FROM lexemes WHERE word = ?";
    return v ? SQL_SELECT(v->db, err, take_lexeme, (&(lookup){word, state, out}), sql, sql_text(word)) : OK;
}

typedef struct {
    lexeme_fn *take;
    void *context;
} listing;

static status take_status(void *context, sqlite3_stmt *row, error *err)
{
    const listing *l = context;
    lexeme_status state = status_of(row);
    return l->take(l->context, database_column(row, STATUS_COLUMN_COUNT), &state, err);
}

status inventory_list(inventory *v, lexeme_fn *take, void *context, error *err)
{
    return v ? sql_run(v->db, "SELECT " STATUS_COLUMNS ", word FROM lexemes ORDER BY word", NULL, 0,
                       take_status, &(listing){take, context}, err)
             : OK;
}

static bool has_untold_merge(const lexeme *x)
{
    for (size_t k = 0; k < x->count; k++)
        if (x->senses[k].merge_is_untold)
            return true;
    return false;
}

status inventory_put(inventory *v, const lexeme *x, const lexeme_status *state, error *err)
{
    sql_value word = sql_text(span_of(x->word));
    TRY(SQL_CHANGE(v->db, err,
                   "REPLACE INTO lexemes SELECT ?1, ?2 + 1, ?3, ?4, ?5, ?6, ?7, ?8"
                   " WHERE ?2 = ifnull((SELECT revision FROM lexemes WHERE word = ?1), 0)",
                   word, sql_count(state->revision), sql_number(lexeme_has_pins(x)),
                   sql_number(has_untold_merge(x)), sql_count(state->reviewed_stories),
                   sql_count(state->reviewed_uses), sql_count(state->examined_stories),
                   sql_number(state->examined_s)));
    if (!sqlite3_changes(v->db))
        return fail(err, ERR_CONFLICT, "the senses of \"%s\" changed meanwhile; look at them and try again",
                    x->word);
    buffer data = {0};
    sink out = sink_to_buffer(&data);
    lexeme_put(&out, x);
    status st =
        SQL_CHANGE(v->db, err, "REPLACE INTO senses VALUES (?, ?)", word, sql_blob(buffer_span(&data)));
    buffer_free(&data);
    return st;
}

status inventory_get_legacy(inventory *v, span id, buffer *words, error *err)
{
    buffer_truncate(words, 0);
    if (v)
        TRY(SQL_SELECT(v->db, err, sql_take_bytes, words, "SELECT words || ' ' FROM legacy_ids WHERE id = ?",
                       sql_text(id)));
    return words->size ? OK : fail(err, ERR_NOT_FOUND, "there is no sense \"%.*s\"", SPAN_ARGS(id));
}

status inventory_put_legacy(inventory *v, span id, span words, error *err)
{
    return SQL_CHANGE(v->db, err, "INSERT OR IGNORE INTO legacy_ids VALUES (?, ?)", sql_text(id),
                      sql_text(words));
}

/* A file that cannot be read will fail the next query or write. */
static bool is_legacy(void *v, const char *id)
{
    buffer words = {0};
    bool found = inventory_get_legacy(v, span_of(id), &words, NULL) == OK;
    buffer_free(&words);
    return found;
}

void inventory_give_ids(inventory *v, const training_set *t, lexeme *x)
{
    training_give_ids(t, x, is_legacy, v);
}

status inventory_get_progress(inventory *v, uint64_t *story, error *err)
{
    int64_t stored = 0;
    TRY(sql_run(v->db, "SELECT story FROM progress", NULL, 0, sql_take_numbers, &stored, err));
    *story = (uint64_t)stored;
    return OK;
}

status inventory_put_round(inventory *v, uint64_t generation, uint64_t story, span changes, error *err)
{
    TRY(SQL_CHANGE(v->db, err, "UPDATE progress SET story = ?", sql_count(story)));
    TRY(SQL_CHANGE(v->db, err, "REPLACE INTO rounds VALUES (?, ?, ?)", sql_count(generation),
                   sql_count(story), sql_blob(changes)));
    return SQL_CHANGE(v->db, err, "DELETE FROM rounds WHERE rowid <= last_insert_rowid() - ?",
                      sql_number(ROUNDS_KEPT));
}

status inventory_get_round(inventory *v, uint64_t generation, uint64_t story, buffer *changes, error *err)
{
    return SQL_SELECT(v->db, err, sql_take_bytes, changes,
                      "SELECT changes FROM rounds WHERE generation = ? AND story = ?", sql_count(generation),
                      sql_count(story));
}

static status mark_stale(inventory *v, uint64_t stories_left, error *err)
{
    TRY(SQL_CHANGE(v->db, err, "UPDATE progress SET story = min(story, ?)", sql_count(stories_left)));
    return database_run(v->db,
                        "UPDATE lexemes SET revision = revision + 1, reviewed_stories = 0, reviewed_uses = "
                        "0, examined_stories = 0",
                        err);
}

status inventory_forget(const char *dir, uint64_t stories_left, error *err)
{
    inventory *v;
    TRY(inventory_open(dir, DATABASE_WRITE, &v, err));
    status st = inventory_begin(v, err);
    if (st == OK)
        st = inventory_end(v, mark_stale(v, stories_left, err), err);
    inventory_close(v);
    return st;
}
