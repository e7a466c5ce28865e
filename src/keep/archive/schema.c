#include "keep/archive/schema.h"

#include "base/buffer.h"
#include "base/memory.h"

/* Undated is TIME_NONE, not NULL, so that it sorts and compares as it does in C. */
const database_schema archive_schema = {
    .file = "archive.db",
    .version = 2,
    .page_bytes = 4096, /* Packed blocks are about 6 KB, and would leave larger pages half empty. */
    .sql =
        /* What was received. */
    "CREATE TABLE totals (name TEXT PRIMARY KEY, value) WITHOUT ROWID;"
    "CREATE TABLE sources (number INTEGER PRIMARY KEY AUTOINCREMENT, name BLOB NOT NULL,"
    " folded BLOB NOT NULL UNIQUE);"
    "CREATE TABLE documents (id INTEGER PRIMARY KEY, time INTEGER NOT NULL, source INTEGER NOT NULL,"
    " hash INTEGER NOT NULL, label INTEGER NOT NULL, family INTEGER NOT NULL, is_thinned INTEGER NOT NULL "
    "DEFAULT 0);"
    "CREATE INDEX documents_by_hash ON documents (hash, source);"
    "CREATE INDEX documents_by_time ON documents (time, hash);"
    "CREATE TABLE blocks (first_id INTEGER PRIMARY KEY, data BLOB NOT NULL);"
    /* The order of learning, in the newest generation. */
    "CREATE TABLE queue (story INTEGER PRIMARY KEY, document INTEGER NOT NULL UNIQUE,"
    " original INTEGER NOT NULL);"
    "CREATE TABLE families (family INTEGER PRIMARY KEY, story INTEGER NOT NULL);"
    /* The index, for each generation. Readers are shown the oldest. */
    "CREATE TABLE generations (generation INTEGER PRIMARY KEY, indexed INTEGER NOT NULL);"
    "INSERT INTO generations VALUES (0, 0);"
    "CREATE TABLE catalog (generation, page, data, PRIMARY KEY (generation, page)) WITHOUT ROWID;"
    "CREATE TABLE sentences (generation, story, position, data,"
    " PRIMARY KEY (generation, story, position)) WITHOUT ROWID;"
    "CREATE TABLE copies (generation, story, original, PRIMARY KEY (generation, story)) WITHOUT ROWID;"
    "CREATE INDEX copies_by_original ON copies (generation, original);"
    "CREATE TABLE segments (id INTEGER PRIMARY KEY AUTOINCREMENT, generation INTEGER NOT NULL,"
    " first_story INTEGER NOT NULL, last_story INTEGER NOT NULL, tokens INTEGER NOT NULL,"
    " first_time INTEGER NOT NULL, last_time INTEGER NOT NULL);"
    "CREATE TABLE pages (id INTEGER PRIMARY KEY, data BLOB NOT NULL);"
    "CREATE TABLE page_keys (segment, word, story, page, PRIMARY KEY (segment, word, story, page))"
    " WITHOUT ROWID"};

void connection_close(connection *c)
{
    for (size_t i = 0; i < c->count; i++)
        sqlite3_finalize(c->prepared[i].statement);
    if (!c->is_borrowed)
        database_close(c->db);
    free(c->prepared);
    *c = (connection){0};
}

static status prepare(connection *c, const char *sql, sqlite3_stmt **out, error *err)
{
    for (size_t i = 0; i < c->count; i++) {
        if (c->prepared[i].sql == sql) {
            *out = c->prepared[i].statement;
            return OK;
        }
    }
    TRY(database_prepare(c->db, sql, out, err));
    RESERVE(c->prepared, c->capacity, c->count + 1);
    c->prepared[c->count++] = (struct prepared){sql, *out};
    return OK;
}

static status run_locked(connection *c, const char *sql, const sql_value *values, size_t count,
                         sql_row_fn *take, void *context, error *err)
{
    if (c->needs_transaction && sqlite3_get_autocommit(c->db))
        return fail(err, ERR_IO, "%s: a write failed, and what was not committed is undone",
                    sqlite3_db_filename(c->db, "main"));
    sqlite3_stmt *statement;
    TRY(prepare(c, sql, &statement, err));
    status st = sql_execute(statement, values, count, take, context, err);
    sqlite3_reset(statement);
    return st;
}

status connection_run(connection *c, const char *sql, const sql_value *values, size_t count, sql_row_fn *take,
                      void *context, error *err)
{
    sqlite3_mutex_enter(sqlite3_db_mutex(c->db));
    status st = run_locked(c, sql, values, count, take, context, err);
    sqlite3_mutex_leave(sqlite3_db_mutex(c->db));
    return st;
}

status connection_damaged(const connection *c, const char *what, error *err)
{
    return fail(err, ERR_CORRUPT, "%s: %s is damaged", sqlite3_db_filename(c->db, "main"), what);
}
