#include "store/notes.h"

#include "base/memory.h"

const database_schema notes_schema = {
    "notes.db", 1, "CREATE TABLE notes (kind INTEGER, key TEXT, value TEXT, UNIQUE (kind, key))", true};

/* Runs a statement with the parameters kind, key, value and NOTES_MAX, or the first few of them. */
static status change(const char *dir, const char *sql, note_kind kind, span key, span value, bool *changed,
                     error *err)
{
    sqlite3 *db;
    sqlite3_stmt *statement;
    TRY(database_open(dir, &notes_schema, DATABASE_WRITE, &db, err));
    status st = database_prepare(db, sql, &statement, err);
    if (st == OK) {
        sqlite3_bind_int(statement, 1, (int)kind);
        database_bind_text(statement, 2, key);
        database_bind_text(statement, 3, value);
        sqlite3_bind_int(statement, 4, NOTES_MAX);
        st = database_step(statement, err);
    }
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

static status read_rows(sqlite3 *db, note_kind kind, note_list *out, error *err)
{
    sqlite3_stmt *rows;
    TRY(database_prepare(db, "SELECT key, value FROM notes WHERE kind = ? ORDER BY rowid", &rows, err));
    sqlite3_bind_int(rows, 1, (int)kind);
    size_t capacity = 0;
    int code;
    while ((code = sqlite3_step(rows)) == SQLITE_ROW) {
        span key = database_column(rows, 0), value = database_column(rows, 1);
        RESERVE(out->items, capacity, out->count + 1);
        out->items[out->count++] =
            (note){memory_printf("%.*s", SPAN_ARGS(key)), memory_printf("%.*s", SPAN_ARGS(value))};
    }
    return code == SQLITE_DONE ? OK : database_fail(db, err);
}

status notes_read(const char *dir, note_kind kind, note_list *out, error *err)
{
    *out = (note_list){0};
    sqlite3 *db;
    error why;
    status st = database_open(dir, &notes_schema, DATABASE_READ, &db, &why);
    if (st != OK)
        return st == ERR_NOT_FOUND ? OK : fail(err, st, "%s", why.message);
    st = read_rows(db, kind, out, err);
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
