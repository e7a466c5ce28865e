#include "keep/store/sql.h"

status sql_take_numbers(void *context, sqlite3_stmt *row, error *err)
{
    (void)err;
    int64_t *numbers = context;
    for (int i = 0; i < sqlite3_column_count(row); i++)
        numbers[i] = sqlite3_column_int64(row, i);
    return OK;
}

status sql_take_rows(sqlite3_stmt *statement, sql_row_fn *take, void *context, error *err)
{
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
    sqlite3_stmt *statement;
    TRY(database_prepare(db, sql, &statement, err));
    for (int i = 0; i < (int)count && i < sqlite3_bind_parameter_count(statement); i++) {
        if (values[i].kind == SQL_NUMBER)
            sqlite3_bind_int64(statement, i + 1, values[i].number);
        else if (values[i].kind == SQL_TEXT)
            database_bind_text(statement, i + 1, values[i].text);
        else if (values[i].kind == SQL_BLOB)
            sqlite3_bind_blob64(statement, i + 1, values[i].text.data, values[i].text.size, SQLITE_STATIC);
    }
    status st = sql_take_rows(statement, take, context, err);
    sqlite3_finalize(statement);
    return st;
}
