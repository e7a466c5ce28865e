#include "input/feeds/feed_report.h"

#include "base/record.h"
#include "input/feeds/feed_store.h"
#include "keep/store/sql.h"

/* Each column becomes a field of the same name. The first few are times. */
enum { TIME_COLUMNS = 4 };
static const char report[] =
    "SELECT polled AS last_poll, worked AS last_success, last_item, next_poll, url, title,"
    " CASE WHEN gone THEN 'gone' WHEN next_poll IS NULL OR next_poll < unixepoch() - 3 * 3600 THEN 'stopped'"
    "  WHEN polls = 0 THEN 'new' WHEN failures > 0 THEN 'failing'"
    "  WHEN ifnull(last_item, 0) < polled - 14 * 86400 THEN 'quiet' ELSE 'ok' END AS state,"
    " moved_to, http_status, problem AS error, failures, polls, unchanged, items, ifnull(waiting, 0) AS "
    "waiting,"
    " offered, refused, unreadable_dates, recovered, articles, articles_missed,"
    " article_problem AS article_error"
    " FROM feeds LEFT JOIN (SELECT feed, count(*) AS waiting FROM queue GROUP BY feed) ON feed = id"
    " WHERE place IS NOT NULL ORDER BY place";

static status describe(void *list, sqlite3_stmt *row, error *err)
{
    (void)err;
    json_object *feed = record_append(list);
    for (int i = 0; i < sqlite3_column_count(row); i++) {
        const char *name = sqlite3_column_name(row, i);
        if (sqlite3_column_type(row, i) != SQLITE_INTEGER)
            record_set_text(feed, name, database_column(row, i));
        else if (i < TIME_COLUMNS)
            record_set_time(feed, name, sqlite3_column_int64(row, i));
        else
            record_set_integer(feed, name, sqlite3_column_int64(row, i));
    }
    return OK;
}

status feed_report(const char *dir, json_object **result, error *err)
{
    *result = json_object_new_object();
    json_object *list = record_add_list(*result, "feeds");
    sqlite3 *db;
    status st = database_open(dir, &feed_store_schema, DATABASE_READ, &db, err);
    if (st == ERR_NOT_FOUND)
        return OK;
    if (st == OK)
        st = sql_run(db, report, NULL, 0, describe, list, err);
    database_close(db);
    if (st != OK) {
        json_object_put(*result);
        *result = NULL;
    }
    return st;
}
