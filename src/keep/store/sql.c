#include "keep/store/sql.h"

#include "base/buffer.h"

status sql_take_numbers(void *context, sqlite3_stmt *row, error *err)
{
    (void)err;
    int64_t *numbers = context;
    for (int i = 0; i < sqlite3_column_count(row); i++)
        numbers[i] = sqlite3_column_int64(row, i);
    return OK;
}

status sql_take_bytes(void *context, sqlite3_stmt *row, error *err)
{
    (void)err;
    span bytes = database_column(row, 0);
    buffer_truncate(context, 0);
    buffer_append(context, bytes.data, bytes.size);
    return OK;
}

static void bind(sqlite3_stmt *statement, int place, const sql_value *value)
{
    if (value->kind == SQL_NUMBER)
        sqlite3_bind_int64(statement, place, value->number);
    else if (value->kind == SQL_TEXT)
        database_bind_text(statement, place, value->text);
    else if (value->kind == SQL_BLOB) /* No address at all would make it NULL. */
        sqlite3_bind_blob64(statement, place, value->text.size ? value->text.data : "", value->text.size,
                            SQLITE_STATIC);
    else
        sqlite3_bind_null(statement, place);
}

status sql_execute(sqlite3_stmt *statement, const sql_value *values, size_t count, sql_row_fn *take,
                   void *context, error *err)
{
    for (int i = 0; i < (int)count && i < sqlite3_bind_parameter_count(statement); i++)
        bind(statement, i + 1, &values[i]);
    for (int code; (code = sqlite3_step(statement)) != SQLITE_DONE;) {
        if (code != SQLITE_ROW)
            return database_fail(sqlite3_db_handle(statement), err);
        if (take)
            TRY(take(context, statement, err));
    }
    return OK;
}

status sql_run(sqlite3 *db, const char *sql, const sql_value *values, size_t count, sql_row_fn *take,
               void *context, error *err)
{
    sqlite3_stmt *statement = NULL;
    sqlite3_mutex_enter(sqlite3_db_mutex(db)); /* Or another thread could replace the account of a failure. */
    status st = database_prepare(db, sql, &statement, err);
    if (st == OK)
        st = sql_execute(statement, values, count, take, context, err);
    sqlite3_finalize(statement);
    sqlite3_mutex_leave(sqlite3_db_mutex(db));
    return st;
}
