#include "input/feeds/feed_store.h"

#include "base/hash.h"
#include "base/memory.h"
#include "keep/store/sql.h"

enum { BATCH_ITEMS = 256 };
#define KEYS_KEPT_S (90 * DAY_S) /* After an item was last in its feed. */

/* A feed has a `place` while it is listed, and a `next_poll` while it is also polled. */
const database_schema feed_store_schema = {
    .file = "feeds.db",
    .version = 2,
    .sql =
        "CREATE TABLE feeds (id INTEGER PRIMARY KEY, url TEXT NOT NULL UNIQUE, place INTEGER, title TEXT,"
        " etag TEXT, last_modified TEXT, polled INTEGER, worked INTEGER, last_item INTEGER, next_poll "
        "INTEGER,"
        " hold_until INTEGER, http_status INTEGER, problem TEXT, failures INTEGER DEFAULT 0,"
        " polls INTEGER DEFAULT 0, unchanged INTEGER DEFAULT 0, items INTEGER DEFAULT 0,"
        " offered INTEGER DEFAULT 0, refused INTEGER DEFAULT 0, unreadable_dates INTEGER DEFAULT 0,"
        " recovered INTEGER DEFAULT 0, articles INTEGER DEFAULT 0, articles_missed INTEGER DEFAULT 0,"
        " article_problem TEXT, moved_to TEXT, gone INTEGER DEFAULT 0);"
        "CREATE TABLE seen (feed INTEGER, key INTEGER, time INTEGER, PRIMARY KEY (feed, key)) WITHOUT ROWID;"
        "CREATE TABLE queue (id INTEGER PRIMARY KEY AUTOINCREMENT, feed INTEGER, fetched INTEGER, origin "
        "TEXT,"
        " time INTEGER, label TEXT, source TEXT, url TEXT, title TEXT, text TEXT);"
        "CREATE INDEX queue_by_origin ON queue (origin, time);"
        "CREATE TABLE robots (origin TEXT PRIMARY KEY, expires INTEGER, rules TEXT)",
    .upgrades =
        (const char *const[]){
            "ALTER TABLE feeds ADD moved_to TEXT; ALTER TABLE feeds ADD gone INTEGER DEFAULT 0;"
            "UPDATE feeds SET next_poll = unixepoch() WHERE polls = 0;"
            "UPDATE feeds SET etag = NULL, last_modified = NULL WHERE refused > 0"},
};

#define ITEM_COLUMNS "id, fetched, origin, label, source, url, title, text"

struct feed_store {
    sqlite3 *db;
    int64_t *feed_ids;
    int64_t sent_ids[BATCH_ITEMS];
    size_t sent_count;
};

/* Commits if all went well. */
static status end_transaction(feed_store *store, status st, error *err)
{
    if (st == OK)
        st = database_run(store->db, "COMMIT", err);
    if (st != OK)
        feed_store_cancel_poll(store);
    return st;
}

/* Feeds */

static status list_feeds(feed_store *store, const feed_list *listed, error *err)
{
    TRY(database_run(store->db,
                     "BEGIN; UPDATE feeds SET moved_to = NULL, gone = 0 WHERE place IS NULL;"
                     " UPDATE feeds SET place = NULL",
                     err));
    for (size_t i = 0; i < listed->count; i++)
        TRY(SQL_SELECT(store->db, err, sql_take_numbers, &store->feed_ids[i],
                       "INSERT INTO feeds (url, place) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET place = ?2 "
                       "RETURNING id",
                       sql_text(span_of(listed->urls[i].shown)), sql_number((int64_t)i)));
    return database_run(
        store->db,
        "UPDATE feeds SET next_poll = max(unixepoch(), ifnull(hold_until, 0)) WHERE NOT gone; COMMIT", err);
}

status feed_store_open(const char *dir, const feed_list *listed, feed_store **out, error *err)
{
    feed_store *store = NEW(feed_store, 1);
    store->feed_ids = NEW(int64_t, listed->count);
    status st = database_open(dir, &feed_store_schema, DATABASE_WRITE, &store->db, err);
    if (st == OK) /* Delivered text must not linger, or `forget` would miss it. */
        st = database_run(store->db, "PRAGMA secure_delete = ON", err);
    if (st == OK)
        st = list_feeds(store, listed, err);
    if (st != OK)
        feed_store_close(store);
    *out = st == OK ? store : NULL;
    return st;
}

void feed_store_close(feed_store *store)
{
    if (!store)
        return;
    database_close(store->db);
    free(store->feed_ids);
    free(store);
}

status feed_store_mark_stopped(const char *dir, feed_backlog *out, error *err)
{
    *out = (feed_backlog){0};
    sqlite3 *db;
    status st = database_open(dir, &feed_store_schema, DATABASE_READ, &db, err);
    database_close(db);
    if (st != OK)
        return st == ERR_NOT_FOUND ? OK : st;
    TRY(database_open(dir, &feed_store_schema, DATABASE_WRITE, &db, err));
    int64_t counts[2] = {0};
    st = database_run(db, "UPDATE feeds SET next_poll = NULL", err);
    if (st == OK)
        st = sql_run(db, "SELECT count(place), (SELECT count(*) FROM queue) FROM feeds", NULL, 0,
                     sql_take_numbers, counts, err);
    database_close(db);
    *out = (feed_backlog){counts[0], counts[1]};
    return st;
}

void feed_state_free(feed_state *state)
{
    free(state->etag);
    free(state->last_modified);
    free(state->moved_to);
    free(state->problem);
    *state = (feed_state){0};
}

static char *copy_column(sqlite3_stmt *row, int column)
{
    span text = database_column(row, column);
    return memory_printf("%.*s", SPAN_ARGS(text));
}

static status take_state(void *context, sqlite3_stmt *row, error *err)
{
    (void)err;
    *(feed_state *)context =
        (feed_state){copy_column(row, 0),          copy_column(row, 1),          copy_column(row, 2),
                     copy_column(row, 3),          sqlite3_column_int64(row, 4), sqlite3_column_int64(row, 5),
                     sqlite3_column_int64(row, 6), sqlite3_column_int(row, 7)};
    return OK;
}

status feed_store_recall(feed_store *store, size_t feed, feed_state *out, error *err)
{
    *out = (feed_state){0};
    return SQL_SELECT(store->db, err, take_state, out,
                      "SELECT etag, last_modified, moved_to, problem, failures, hold_until, refused, gone "
                      "FROM feeds WHERE id = ?",
                      sql_number(store->feed_ids[feed]));
}

/* Polls */

status feed_store_begin_poll(feed_store *store, error *err)
{
    return database_run(store->db, "BEGIN", err);
}

status feed_store_add_item(feed_store *store, size_t feed, const document *item, const char *article_origin,
                           int64_t now_s, error *err)
{
    uint64_t hash =
        hash_pair(hash_pair(hash_bytes(item->url), hash_bytes(item->title)), hash_bytes(item->text));
    sql_value id = sql_number(store->feed_ids[feed]), key = sql_number((int64_t)hash),
              now = sql_number(now_s);
    TRY(SQL_CHANGE(store->db, err, "UPDATE seen SET time = ?3 WHERE feed = ?1 AND key = ?2", id, key, now));
    if (sqlite3_changes(store->db) > 0)
        return OK;
    TRY(SQL_CHANGE(store->db, err, "INSERT INTO seen VALUES (?, ?, ?)", id, key, now));
    TRY(SQL_CHANGE(store->db, err,
                   "UPDATE feeds SET items = items + 1, last_item = ?2, title = ?3 WHERE id = ?1", id, now,
                   sql_text(item->source)));
    return SQL_CHANGE(store->db, err, "INSERT INTO queue VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", id, now,
                      sql_text_or_null(article_origin),
                      item->time_s == TIME_NONE ? now : sql_number(MIN(item->time_s, now_s)),
                      sql_text(item->id), sql_text(item->source), sql_text(item->url), sql_text(item->title),
                      sql_text(item->text));
}

static status record_poll(feed_store *store, sql_value id, const poll_outcome *o, error *err)
{
    TRY(SQL_CHANGE(
        store->db, err,
        "UPDATE feeds SET polls = polls + 1, polled = ?2, next_poll = iif(?10, NULL, ?3),"
        " hold_until = ?4, moved_to = ?9, gone = ?10,"
        " http_status = nullif(?5, 0), problem = ?6, etag = ifnull(?7, etag),"
        " last_modified = ifnull(?8, last_modified), unchanged = unchanged + (?5 = 304),"
        " worked = iif(?6 IS NULL, ?2, worked), failures = iif(?6 IS NULL, 0, failures + 1) WHERE id = ?1",
        id, sql_number(o->time_s), sql_number(o->next_s), sql_number(o->hold_until_s),
        sql_number(o->http_status), sql_text_or_null(o->problem), sql_text_or_null(o->etag),
        sql_text_or_null(o->last_modified), sql_text_or_null(o->moved_to), sql_number(o->is_gone)));
    if (!o->read)
        return OK;
    TRY(SQL_CHANGE(
        store->db, err,
        "UPDATE feeds SET offered = ?2, refused = ?3, unreadable_dates = ?4, recovered = ?5 WHERE id = ?1",
        id, sql_number((int64_t)o->items), sql_number((int64_t)o->refused),
        sql_number((int64_t)o->unreadable_dates), sql_number((int64_t)o->recovered)));
    return SQL_CHANGE(store->db, err, "DELETE FROM seen WHERE feed = ? AND time < ?", id,
                      sql_number(o->time_s - KEYS_KEPT_S));
}

status feed_store_end_poll(feed_store *store, size_t feed, const poll_outcome *outcome, error *err)
{
    return end_transaction(store, record_poll(store, sql_number(store->feed_ids[feed]), outcome, err), err);
}

void feed_store_cancel_poll(feed_store *store)
{
    database_run(store->db, "ROLLBACK", NULL);
}

/* The queue */

typedef struct {
    queued_fn *take;
    void *context;
    feed_store *sending; /* Notes the ids, if it is set. */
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

status feed_store_each_wanting_article(feed_store *store, queued_fn *take, void *context, error *err)
{
    /* With min(), SQLite takes the other columns from the row that has it. */
    return sql_run(store->db,
                   "SELECT " ITEM_COLUMNS ", min(time) FROM queue WHERE origin IS NOT NULL GROUP BY origin",
                   NULL, 0, take_item, &(item_taker){take, context, NULL}, err);
}

static status record_article(feed_store *store, sql_value id, span article, const char *problem, error *err)
{
    TRY(SQL_CHANGE(
        store->db, err,
        "UPDATE feeds SET articles = articles + (?2 IS NULL), articles_missed = articles_missed + (?2 "
        "NOTNULL),"
        " article_problem = ifnull(?2, article_problem) WHERE id = (SELECT feed FROM queue WHERE id = ?1)",
        id, sql_text_or_null(problem)));
    return SQL_CHANGE(store->db, err, "UPDATE queue SET origin = NULL, text = ifnull(?2, text) WHERE id = ?1",
                      id, problem ? sql_text_or_null(NULL) : sql_text(article));
}

status feed_store_set_article(feed_store *store, int64_t id, span article, const char *problem, error *err)
{
    TRY(database_run(store->db, "BEGIN", err));
    return end_transaction(store, record_article(store, sql_number(id), article, problem, err), err);
}

status feed_store_each_ready(feed_store *store, queued_fn *take, void *context, size_t *count, error *err)
{
    item_taker taker = {take, context, store};
    store->sent_count = 0;
    status st =
        SQL_SELECT(store->db, err, take_item, &taker,
                   "SELECT " ITEM_COLUMNS ", time FROM queue WHERE origin IS NULL ORDER BY time, id LIMIT ?",
                   sql_number(BATCH_ITEMS));
    *count = store->sent_count;
    return st;
}

status feed_store_acknowledge(feed_store *store, error *err)
{
    status st = database_run(store->db, "BEGIN", err);
    for (size_t i = 0; st == OK && i < store->sent_count; i++)
        st = SQL_CHANGE(store->db, err, "DELETE FROM queue WHERE id = ?", sql_number(store->sent_ids[i]));
    return end_transaction(store, st, err);
}

/* robots.txt */

static status take_rules(void *context, sqlite3_stmt *row, error *err)
{
    (void)err;
    span rules = database_column(row, 0);
    buffer_append(context, rules.data, rules.size);
    return OK;
}

status feed_store_get_robots(feed_store *store, const char *origin, int64_t now_s, buffer *rules, error *err)
{
    buffer_free(rules);
    TRY(SQL_SELECT(store->db, err, take_rules, rules,
                   "SELECT rules FROM robots WHERE origin = ? AND expires > ?", sql_text(span_of(origin)),
                   sql_number(now_s)));
    return rules->data ? OK : ERR_NOT_FOUND;
}

status feed_store_set_robots(feed_store *store, const char *origin, span rules, int64_t now_s,
                             int64_t expires_s, error *err)
{
    TRY(SQL_CHANGE(store->db, err, "DELETE FROM robots WHERE expires <= ?", sql_number(now_s)));
    return SQL_CHANGE(store->db, err, "INSERT OR REPLACE INTO robots VALUES (?, ?, ?)",
                      sql_text(span_of(origin)), sql_number(expires_s), sql_text(rules));
}
