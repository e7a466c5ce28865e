/* Runs SQL statements with parameters. */
#pragma once

#include "keep/store/database.h"

#include <stdint.h>

/* A parameter. Its text is borrowed for the call. */
typedef struct {
    enum { SQL_NULL, SQL_NUMBER, SQL_TEXT, SQL_BLOB } kind;
    int64_t number;
    span text;
} sql_value;

static inline sql_value sql_number(int64_t number)
{
    return (sql_value){SQL_NUMBER, .number = number};
}

static inline sql_value sql_count(uint64_t count)
{
    return sql_number((int64_t)count);
}

static inline sql_value sql_blob(span bytes)
{
    return (sql_value){SQL_BLOB, .text = bytes};
}

static inline sql_value sql_text(span text)
{
    return (sql_value){SQL_TEXT, .text = text};
}

static inline sql_value sql_text_or_null(const char *text)
{
    return text ? sql_text(span_of(text)) : (sql_value){SQL_NULL};
}

/* A failure ends the statement, and is passed on. */
typedef status sql_row_fn(void *context, sqlite3_stmt *row, error *err);
/* Copies the row's columns to the context, an array of int64_t. */
sql_row_fn sql_take_numbers;
/* Replaces the contents of the context, a buffer, by the row's first column. */
sql_row_fn sql_take_bytes;

/* Binds a prepared statement as sql_run does, and steps it to its end. */
status sql_execute(sqlite3_stmt *statement, const sql_value *values, size_t count, sql_row_fn *take,
                   void *context, error *err);

/* For a statement that is run too seldom to be worth keeping. The values are ?1, ?2 and so on, and the
 * statement need not use them all. `take` may be NULL. */
status sql_run(sqlite3 *db, const char *sql, const sql_value *values, size_t count, sql_row_fn *take,
               void *context, error *err);

/* The same, with one value or more as the last arguments. */
#define SQL_SELECT(db, err, take, context, sql, ...)       \
    sql_run((db), (sql), (const sql_value[]){__VA_ARGS__}, \
            sizeof((const sql_value[]){__VA_ARGS__}) / sizeof(sql_value), (take), (context), (err))
#define SQL_CHANGE(db, err, sql, ...) SQL_SELECT((db), (err), NULL, NULL, (sql), __VA_ARGS__)
