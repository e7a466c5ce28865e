#include "keep/store/notes.h"

#include "base/memory.h"
#include "keep/store/sql.h"

const database_schema notes_schema = {
    .file = "notes.db",
    .version = 1,
    .sql = "CREATE TABLE notes (kind INTEGER, key TEXT, value TEXT, UNIQUE (kind, key))",
    .many_writers = true,
    .is_precious = true};

/* Runs a statement with the parameters kind, key, value and NOTES_MAX, or the first few of them. */
static status change(const char *dir, const char *sql, note_kind kind, span key, span value, bool *changed,
                     error *err)
{
    sqlite3 *db;
    TRY(database_open(dir, &notes_schema, DATABASE_WRITE, &db, err));
    status st =
        SQL_CHANGE(db, err, sql, sql_number(kind), sql_text(key), sql_text(value), sql_number(NOTES_MAX));
    *changed = sqlite3_changes(db) > 0;
    database_close(db);
    return st;
}

status notes_set(const char *dir, note_kind kind, span key, span value, error *err)
{
    if (MAX(key.size, value.size) > NOTE_BYTES_MAX)
        return fail(err, ERR_TOO_LARGE, "a note is %zu bytes; the limit is %d", MAX(key.size, value.size),
                    NOTE_BYTES_MAX);
    bool changed;
    TRY(change(dir,
               "REPLACE INTO notes SELECT ?1, ?2, ?3"
               " WHERE (SELECT count(*) FROM notes WHERE kind = ?1 AND key != ?2) < ?4",
               kind, key, value, &changed, err));
    return changed ? OK : fail(err, ERR_TOO_LARGE, "the list already has its limit of %d entries", NOTES_MAX);
}

status notes_remove(const char *dir, note_kind kind, span key, error *err)
{
    bool changed;
    TRY(change(dir, "DELETE FROM notes WHERE kind = ?1 AND key = ?2", kind, key, (span){0}, &changed, err));
    return changed ? OK : fail(err, ERR_NOT_FOUND, "\"%.*s\" is not on the list", SPAN_ARGS(key));
}

typedef struct {
    note_list *list;
    size_t capacity;
} gatherer;

static status gather(void *context, sqlite3_stmt *row, error *err)
{
    (void)err;
    gatherer *g = context;
    span key = database_column(row, 0), value = database_column(row, 1);
    RESERVE(g->list->items, g->capacity, g->list->count + 1);
    g->list->items[g->list->count++] =
        (note){memory_printf("%.*s", SPAN_ARGS(key)), memory_printf("%.*s", SPAN_ARGS(value))};
    return OK;
}

status notes_read(const char *dir, note_kind kind, note_list *out, error *err)
{
    *out = (note_list){0};
    sqlite3 *db;
    error why;
    status st = database_open(dir, &notes_schema, DATABASE_READ, &db, &why);
    if (st != OK)
        return st == ERR_NOT_FOUND ? OK : fail(err, st, "%s", why.message);
    st = SQL_SELECT(db, err, gather, &(gatherer){.list = out},
                    "SELECT key, value FROM notes WHERE kind = ? ORDER BY rowid", sql_number(kind));
    database_close(db);
    return st;
}

void note_list_free(note_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].key);
        free(list->items[i].value);
    }
    free(list->items);
    *list = (note_list){0};
}

const char *note_list_find(const note_list *list, span key)
{
    for (size_t i = 0; i < list->count; i++)
        if (span_equal(span_of(list->items[i].key), key))
            return list->items[i].value;
    return NULL;
}
