/* The tables of archive.db, and how the archive's parts run their statements on it. docs/storage.md describes
 * each table. */
#pragma once

#include "keep/store/sql.h"

extern const database_schema archive_schema;

/* A connection that keeps its statements prepared. Start it as (connection){.db = db}. */
typedef struct {
    sqlite3 *db;
    struct prepared {
        const char *sql;
        sqlite3_stmt *statement;
    } * prepared;
    size_t count, capacity;
    bool is_borrowed; /* Another connection owns `db`, and this only its statements. */
    /* It is of use only within the transaction that is open. A failed write may undo that, and SQLite tells
     * only the thread that met the failure, so each statement checks. */
    bool needs_transaction;
} connection;

void connection_close(connection *c);

/* As sql_run, for a string literal. `take` may not run the same statement, and other threads that
 * share the database wait for it. */
status connection_run(connection *c, const char *sql, const sql_value *values, size_t count, sql_row_fn *take,
                      void *context, error *err);

#define SELECT(c, err, take, context, sql, ...)                   \
    connection_run((c), "" sql, (const sql_value[]){__VA_ARGS__}, \
                   sizeof((const sql_value[]){__VA_ARGS__}) / sizeof(sql_value), (take), (context), (err))
#define CHANGE(c, err, sql, ...) SELECT((c), (err), NULL, NULL, sql, __VA_ARGS__)

/* Always ERR_CORRUPT. `what` is such as "a page of the index". */
status connection_damaged(const connection *c, const char *what, error *err);
