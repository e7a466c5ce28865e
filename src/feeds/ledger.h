/* feeds.db: each feed's health, the items that were seen, and those still on their way to the engine.
 *
 * An item is written here when it is first fetched. It waits for its article, if it wants one, and then for
 * the engine's acknowledgement, and only then shrinks to its key. So a crash at any point loses nothing. */
#pragma once

#include "base/document.h"
#include "feeds/feed_list.h"
#include "store/database.h"

extern const database_schema ledger_schema;

typedef struct ledger ledger;

/* For the one writer. Feeds that are no longer listed keep their items' keys but leave the health report. */
status ledger_open(const char *dir, const feed_list *listed, ledger **out, error *err);
void ledger_close(ledger *l); /* NULL is fine. */

/* Feeds are named by their place in the list. */
typedef struct {
    char *etag, *last_modified; /* The caller frees them. */
    int64_t failures;           /* In a row. */
    int64_t hold_until_s;       /* What Retry-After asked for. */
} feed_memory;

status ledger_recall(ledger *l, size_t feed, feed_memory *out, error *err);

typedef struct {
    int64_t time_s, next_s, hold_until_s;
    long http_status;
    const char *problem;              /* NULL if the poll worked. */
    const char *etag, *last_modified; /* NULL keeps the old ones. */
    bool read;                        /* A whole feed was read, with these counts. */
    size_t items, refused, unreadable_dates, recovered;
} poll_outcome;

/* A poll is one transaction: begin, its items, and then end, which undoes it all if anything failed. */
status ledger_begin_poll(ledger *l, error *err);
/* Queues the item unless the feed had the same link, title and text before. An item with no time, or with one
 * in the future, takes now_s. `article_origin` is NULL unless its article is to be fetched. */
status ledger_add_item(ledger *l, size_t feed, const document *item, const char *article_origin,
                       int64_t now_s, error *err);
status ledger_end_poll(ledger *l, size_t feed, const poll_outcome *outcome, error *err);
void ledger_cancel_poll(ledger *l);

/* Borrowed until the callback returns. */
typedef struct {
    int64_t id, fetched_s;
    span origin;
    document doc;
} queued_item;

typedef status queued_fn(void *context, const queued_item *item, error *err);

/* For each origin, the oldest item that waits for its article. */
status ledger_each_wanting_article(ledger *l, queued_fn *take, void *context, error *err);
/* Makes the item ready to send: with the article's text, or else as it came, for the reason in `problem`. */
status ledger_set_article(ledger *l, int64_t id, span article, const char *problem, error *err);

/* Some items that are ready, oldest first. */
status ledger_each_ready(ledger *l, queued_fn *take, void *context, size_t *count, error *err);
/* The engine has all that the last call gave. */
status ledger_acknowledge(ledger *l, error *err);

/* An origin's robots.txt, which is ERR_NOT_FOUND once it has expired. */
status ledger_get_robots(ledger *l, const char *origin, int64_t now_s, buffer *rules, error *err);
status ledger_set_robots(ledger *l, const char *origin, span rules, int64_t now_s, int64_t expires_s,
                         error *err);
