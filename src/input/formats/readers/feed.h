/* RSS 0.9x, 1.0 and 2.0, Atom, JSON Feed and OPML, from bytes as a server sent them (after gzip).
 * Nothing is fetched and no DTD is read. Any thread may call these. */
#pragma once

#include "base/document.h"

/* Any of these may be NULL. */
typedef struct {
    const char *url;          /* Where it came from: the base of relative links. */
    const char *content_type; /* The HTTP header, for its charset. */
} feed_origin;

typedef struct {
    /* An item as plain text, in the feed's order. It passed document_check, and is borrowed. Its source is
     * the feed's title or else its host, and its time is TIME_NONE if it has no readable date. */
    status (*take)(void *context, const document *item, error *err);
    /* An item that cannot be used. The message begins with its place. May be NULL. */
    void (*refuse)(void *context, const error *why);
    void *context;
} feed_handler;

typedef struct {
    size_t items, refused, unreadable_dates;
    size_t recovered; /* Items that were not well-formed XML, and were read as far as possible. */
} feed_counts;

/* Fails if the bytes are no feed, if they end too early (the whole items have been taken by then), or if
 * `take` fails. `counts` may be NULL. */
status feed_read(span bytes, const feed_origin *origin, const feed_handler *handler, feed_counts *counts,
                 error *err);

/* The strings are borrowed, and the title may be empty. */
typedef status opml_fn(void *context, const char *url, const char *title, error *err);
/* Gives each subscription, at any depth. Fails with ERR_NOT_FOUND if the bytes are not OPML at all. */
status opml_read(span bytes, opml_fn *take, void *context, error *err);
