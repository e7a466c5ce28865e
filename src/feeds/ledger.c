#include "feeds/ledger.h"

#include "base/hash.h"
#include "base/memory.h"
#include "store/sql.h"

enum { BATCH_ITEMS = 256 };
#define KEYS_KEPT_S (90 * DAY_S) /* After an item was last in its feed. */

const database_schema ledger_schema = {
    .file = "feeds.db",
    .version = 1,
    .sql =
        "CREATE TABLE feeds (id INTEGER PRIMARY KEY, url TEXT NOT NULL UNIQUE, place INTEGER, title TEXT,"
        " etag TEXT, last_modified TEXT, polled INTEGER, worked INTEGER, last_item INTEGER, next_poll "
        "INTEGER,"
        " hold_until INTEGER, http_status INTEGER, problem TEXT, failures INTEGER DEFAULT 0,"
        " polls INTEGER DEFAULT 0, unchanged INTEGER DEFAULT 0, items INTEGER DEFAULT 0,"
        " offered INTEGER DEFAULT 0, refused INTEGER DEFAULT 0, unreadable_dates INTEGER DEFAULT 0,"
        " recovered INTEGER DEFAULT 0, articles INTEGER DEFAULT 0, articles_missed INTEGER DEFAULT 0,"
        " article_problem TEXT);"
        "CREATE TABLE seen (feed INTEGER, key INTEGER, time INTEGER, PRIMARY KEY (feed, key)) WITHOUT ROWID;"
        "CREATE TABLE queue (id INTEGER PRIMARY KEY AUTOINCREMENT, feed INTEGER, fetched INTEGER, origin "
        "TEXT,"
        " time INTEGER, label TEXT, source TEXT, url TEXT, title TEXT, text TEXT);"
        "CREATE INDEX queue_by_origin ON queue (origin, time);"
        "CREATE TABLE robots (origin TEXT PRIMARY KEY, expires INTEGER, rules TEXT)",
};

#define ITEM_COLUMNS "id, fetched, origin, label, source, url, title, text"

struct ledger {
    sqlite3 *db;
    int64_t *feed_ids;
    int64_t sent_ids[BATCH_ITEMS];
    size_t sent_count;
};

/* Commits if all went well. */
static status end_transaction(ledger *l, status st, error *err)
{
    if (st == OK)
        st = database_run(l->db, "COMMIT", err);
    if (st != OK)
        ledger_cancel_poll(l);
    return st;
}

/* Feeds */

static status list_feeds(ledger *l, const feed_list *listed, error *err)
{
    TRY(database_run(l->db, "BEGIN; UPDATE feeds SET place = NULL", err));
    for (size_t i = 0; i < listed->count; i++)
        TRY(SQL_SELECT(l->db, err, sql_take_numbers, &l->feed_ids[i],
                       "INSERT INTO feeds (url, place) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET place = ?2 "
                       "RETURNING id",
                       sql_text(span_of(listed->urls[i].shown)), sql_number((int64_t)i)));
    return database_run(l->db, "COMMIT", err);
}

status ledger_open(const char *dir, const feed_list *listed, ledger **out, error *err)
{
    ledger *l = NEW(ledger, 1);
    l->feed_ids = NEW(int64_t, listed->count);
    status st = database_open(dir, &ledger_schema, DATABASE_WRITE, &l->db, err);
    if (st == OK)
        st = list_feeds(l, listed, err);
    if (st != OK)
        ledger_close(l);
    *out = st == OK ? l : NULL;
    return st;
}

void ledger_close(ledger *l)
{
    if (!l)
        return;
    database_close(l->db);
    free(l->feed_ids);
    free(l);
}

static status take_memory(void *context, sqlite3_stmt *row, error *err)
{
    (void)err;
    span etag = database_column(row, 0), last_modified = database_column(row, 1);
    *(feed_memory *)context =
        (feed_memory){memory_printf("%.*s", SPAN_ARGS(etag)), memory_printf("%.*s", SPAN_ARGS(last_modified)),
                      sqlite3_column_int64(row, 2), sqlite3_column_int64(row, 3)};
    return OK;
}

status ledger_recall(ledger *l, size_t feed, feed_memory *out, error *err)
{
    *out = (feed_memory){0};
    return SQL_SELECT(l->db, err, take_memory, out,
                      "SELECT etag, last_modified, failures, hold_until FROM feeds WHERE id = ?",
                      sql_number(l->feed_ids[feed]));
}

/* Polls */

status ledger_begin_poll(ledger *l, error *err)
{
    return database_run(l->db, "BEGIN", err);
}

status ledger_add_item(ledger *l, size_t feed, const document *item, const char *article_origin,
                       int64_t now_s, error *err)
{
    uint64_t hash =
        hash_pair(hash_pair(hash_bytes(item->url), hash_bytes(item->title)), hash_bytes(item->text));
    sql_value id = sql_number(l->feed_ids[feed]), key = sql_number((int64_t)hash), now = sql_number(now_s);
    TRY(SQL_CHANGE(l->db, err, "UPDATE seen SET time = ?3 WHERE feed = ?1 AND key = ?2", id, key, now));
    if (sqlite3_changes(l->db) > 0)
        return OK;
    TRY(SQL_CHANGE(l->db, err, "INSERT INTO seen VALUES (?, ?, ?)", id, key, now));
    TRY(SQL_CHANGE(l->db, err, "UPDATE feeds SET items = items + 1, last_item = ?2, title = ?3 WHERE id = ?1",
                   id, now, sql_text(item->source)));
    return SQL_CHANGE(l->db, err, "INSERT INTO queue VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", id, now,
                      sql_text_or_null(article_origin),
                      item->time_s == TIME_NONE ? now : sql_number(MIN(item->time_s, now_s)),
                      sql_text(item->id), sql_text(item->source), sql_text(item->url), sql_text(item->title),
                      sql_text(item->text));
}

static status record_poll(ledger *l, sql_value id, const poll_outcome *o, error *err)
{
    TRY(SQL_CHANGE(
        l->db, err,
        "UPDATE feeds SET polls = polls + 1, polled = ?2, next_poll = ?3, hold_until = ?4,"
        " http_status = nullif(?5, 0), problem = ?6, etag = ifnull(?7, etag),"
        " last_modified = ifnull(?8, last_modified), unchanged = unchanged + (?5 = 304),"
        " worked = iif(?6 IS NULL, ?2, worked), failures = iif(?6 IS NULL, 0, failures + 1) WHERE id = ?1",
        id, sql_number(o->time_s), sql_number(o->next_s), sql_number(o->hold_until_s),
        sql_number(o->http_status), sql_text_or_null(o->problem), sql_text_or_null(o->etag),
        sql_text_or_null(o->last_modified)));
    if (!o->read)
        return OK;
    TRY(SQL_CHANGE(
        l->db, err,
        "UPDATE feeds SET offered = ?2, refused = ?3, unreadable_dates = ?4, recovered = ?5 WHERE id = ?1",
        id, sql_number((int64_t)o->items), sql_number((int64_t)o->refused),
        sql_number((int64_t)o->unreadable_dates), sql_number((int64_t)o->recovered)));
    return SQL_CHANGE(l->db, err, "DELETE FROM seen WHERE feed = ? AND time < ?", id,
                      sql_number(o->time_s - KEYS_KEPT_S));
}

status ledger_end_poll(ledger *l, size_t feed, const poll_outcome *outcome, error *err)
{
    return end_transaction(l, record_poll(l, sql_number(l->feed_ids[feed]), outcome, err), err);
}

void ledger_cancel_poll(ledger *l)
{
    database_run(l->db, "ROLLBACK", NULL);
}

/* The queue */

typedef struct {
    queued_fn *take;
    void *context;
    ledger *sending; /* Notes the ids, if it is set. */
} item_taker;

static status take_item(void *context, sqlite3_stmt *row, error *err)
{
    const item_taker *taker = context;
    queued_item item = {.id = sqlite3_column_int64(row, 0),
                        .fetched_s = sqlite3_column_int64(row, 1),
                        .origin = database_column(row, 2),
                        .doc = {database_column(row, 3), database_column(row, 4), database_column(row, 5),
                                database_column(row, 6), database_column(row, 7),
                                sqlite3_column_int64(row, 8)}};
    if (taker->sending)
        taker->sending->sent_ids[taker->sending->sent_count++] = item.id;
    return taker->take(taker->context, &item, err);
}

status ledger_each_wanting_article(ledger *l, queued_fn *take, void *context, error *err)
{
    /* With min(), SQLite takes the other columns from the row that has it. */
    return sql_run(l->db,
                   "SELECT " ITEM_COLUMNS ", min(time) FROM queue WHERE origin IS NOT NULL GROUP BY origin",
                   NULL, 0, take_item, &(item_taker){take, context, NULL}, err);
}

static status record_article(ledger *l, sql_value id, span article, const char *problem, error *err)
{
    TRY(SQL_CHANGE(
        l->db, err,
        "UPDATE feeds SET articles = articles + (?2 IS NULL), articles_missed = articles_missed + (?2 "
        "NOTNULL),"
        " article_problem = ifnull(?2, article_problem) WHERE id = (SELECT feed FROM queue WHERE id = ?1)",
        id, sql_text_or_null(problem)));
    return SQL_CHANGE(l->db, err, "UPDATE queue SET origin = NULL, text = ifnull(?2, text) WHERE id = ?1", id,
                      problem ? sql_text_or_null(NULL) : sql_text(article));
}

status ledger_set_article(ledger *l, int64_t id, span article, const char *problem, error *err)
{
    TRY(database_run(l->db, "BEGIN", err));
    return end_transaction(l, record_article(l, sql_number(id), article, problem, err), err);
}

status ledger_each_ready(ledger *l, queued_fn *take, void *context, size_t *count, error *err)
{
    item_taker taker = {take, context, l};
    l->sent_count = 0;
    status st =
        SQL_SELECT(l->db, err, take_item, &taker,
                   "SELECT " ITEM_COLUMNS ", time FROM queue WHERE origin IS NULL ORDER BY time, id LIMIT ?",
                   sql_number(BATCH_ITEMS));
    *count = l->sent_count;
    return st;
}

status ledger_acknowledge(ledger *l, error *err)
{
    status st = database_run(l->db, "BEGIN", err);
    for (size_t i = 0; st == OK && i < l->sent_count; i++)
        st = SQL_CHANGE(l->db, err, "DELETE FROM queue WHERE id = ?", sql_number(l->sent_ids[i]));
    return end_transaction(l, st, err);
}

/* robots.txt */

static status take_rules(void *context, sqlite3_stmt *row, error *err)
{
    (void)err;
    span rules = database_column(row, 0);
    buffer_append(context, rules.data, rules.size);
    return OK;
}

status ledger_get_robots(ledger *l, const char *origin, int64_t now_s, buffer *rules, error *err)
{
    buffer_free(rules);
    TRY(SQL_SELECT(l->db, err, take_rules, rules, "SELECT rules FROM robots WHERE origin = ? AND expires > ?",
                   sql_text(span_of(origin)), sql_number(now_s)));
    return rules->data ? OK : ERR_NOT_FOUND;
}

status ledger_set_robots(ledger *l, const char *origin, span rules, int64_t now_s, int64_t expires_s,
                         error *err)
{
    TRY(SQL_CHANGE(l->db, err, "DELETE FROM robots WHERE expires <= ?", sql_number(now_s)));
    return SQL_CHANGE(l->db, err, "INSERT OR REPLACE INTO robots VALUES (?, ?, ?)", sql_text(span_of(origin)),
                      sql_number(expires_s), sql_text(rules));
}
