/* What the SQLite files of a data folder have in common. One connection to a file writes; others only read.
 */
#pragma once

#include "base/error.h"
#include "base/span.h"

#include <sqlite3.h>

typedef struct {
    const char *file;  /* Its name in the data folder. */
    int version;       /* Kept in user_version. A file of a later version is refused. */
    const char *sql;   /* Makes the tables of a new file. */
    int page_bytes;    /* Or 0, for 16 KB. */
    bool many_writers; /* Uses a rollback journal, not a write-ahead log, so that any process may write. */
    /* upgrades[N - 1] takes a file from version N to the next. A writer upgrades the file itself, and a
     * reader a copy in memory. Without them, an earlier version is refused too. */
    const char *const *upgrades;
    bool is_precious; /* Nothing can derive it again. FILE.kept then says that it exists, so that its loss
                         shows. */
} database_schema;

typedef enum { DATABASE_READ, DATABASE_WRITE } database_access;

/* Writing makes the file if need be, and each commit is durable. Reading a file that is not there yet gives
 * ERR_NOT_FOUND. On failure *out is NULL. */
status database_open(const char *dir, const database_schema *schema, database_access mode, sqlite3 **out,
                     error *err);
/* Fails if a precious file is missing or empty, as opening it would. */
status database_check_kept(const char *dir, const database_schema *schema, error *err);
/* For the start of an engine: refuses or accepts such a loss, and marks a file that has no FILE.kept yet. */
status database_keep(const char *dir, const database_schema *schema, bool accepts_loss, error *err);
/* Also finalises the connection's statements. NULL is fine. */
void database_close(sqlite3 *db);

/* Describes the connection's last failure, naming the file. */
status database_fail(sqlite3 *db, error *err);
status database_run(sqlite3 *db, const char *sql, error *err);
status database_prepare(sqlite3 *db, const char *sql, sqlite3_stmt **out, error *err);
/* Runs a statement that gives no rows, and resets it. */
status database_step(sqlite3_stmt *statement, error *err);

/* The text must outlive the statement's next step. */
void database_bind_text(sqlite3_stmt *statement, int place, span text);
/* Text or a blob, valid until the statement's next step. */
span database_column(sqlite3_stmt *statement, int column);
