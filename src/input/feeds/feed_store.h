/* feeds.db: each feed's health, the items that were seen, and those still on their way to the engine.
 *
 * An item is written here when it is first fetched. It waits for its article, if it wants one, and then for
 * the engine's acknowledgement, and only then shrinks to its key. So a crash at any point loses nothing. */
#pragma once

#include "base/document.h"
#include "input/feeds/feed_list.h"
#include "keep/store/database.h"

extern const database_schema feed_store_schema;

typedef struct feed_store feed_store;

/* For the one writer. Feeds that are no longer listed keep their items' keys but leave the report. One that
 * is listed again is no longer taken to have moved or gone. */
status feed_store_open(const char *dir, const feed_list *listed, feed_store **out, error *err);
void feed_store_close(feed_store *store); /* NULL is fine. */

/* For a writer that will not poll. Marks the listed feeds as stopped, and counts them and the queue. */
typedef struct {
    int64_t feeds, items;
} feed_backlog;

status feed_store_mark_stopped(const char *dir, feed_backlog *out, error *err);

/* Feeds are named by their place in the list. */
typedef struct {
    char *etag, *last_modified, *moved_to, *problem; /* Any may be empty. */
    int64_t failures;                                /* In a row. */
    int64_t hold_until_s;                            /* What Retry-After asked for. */
    int64_t refused;                                 /* Items, when the feed was last read. */
    bool is_gone;
} feed_state;

void feed_state_free(feed_state *state);
/* Free the result in either case. */
status feed_store_recall(feed_store *store, size_t feed, feed_state *out, error *err);

typedef struct {
    int64_t time_s, next_s, hold_until_s;
    long http_status;
    const char *problem;              /* NULL if the poll worked. */
    const char *etag, *last_modified; /* NULL keeps the old ones. */
    const char *moved_to;             /* Where to poll from now on. NULL is the listed address. */
    bool is_gone;
    bool read; /* A whole feed was read, with these counts. */
    size_t items, refused, unreadable_dates, recovered;
} poll_outcome;

/* A poll is one transaction: begin, its items, and then end, which undoes it all if anything failed. */
status feed_store_begin_poll(feed_store *store, error *err);
/* Queues the item unless the feed had the same link, title and text before. An item with no time, or with one
 * in the future, takes now_s. `article_origin` is NULL unless its article is to be fetched. */
status feed_store_add_item(feed_store *store, size_t feed, const document *item, const char *article_origin,
                           int64_t now_s, error *err);
status feed_store_end_poll(feed_store *store, size_t feed, const poll_outcome *outcome, error *err);
void feed_store_cancel_poll(feed_store *store);

/* Borrowed until the callback returns. */
typedef struct {
    int64_t id, fetched_s;
    span origin;
    document doc;
} queued_item;

typedef status queued_fn(void *context, const queued_item *item, error *err);

/* For each origin, the oldest item that waits for its article. */
status feed_store_each_wanting_article(feed_store *store, queued_fn *take, void *context, error *err);
/* Makes the item ready to send: with the article's text, or else as it came, for the reason in `problem`. */
status feed_store_set_article(feed_store *store, int64_t id, span article, const char *problem, error *err);

/* Some items that are ready, oldest first. */
status feed_store_each_ready(feed_store *store, queued_fn *take, void *context, size_t *count, error *err);
/* The engine has all that the last call gave. */
status feed_store_acknowledge(feed_store *store, error *err);

/* An origin's robots.txt, which is ERR_NOT_FOUND once it has expired. */
status feed_store_get_robots(feed_store *store, const char *origin, int64_t now_s, buffer *rules, error *err);
status feed_store_set_robots(feed_store *store, const char *origin, span rules, int64_t now_s,
                             int64_t expires_s, error *err);
