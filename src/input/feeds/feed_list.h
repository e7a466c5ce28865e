/* The feeds that a user listed: one address a line, or an OPML export. */
#pragma once

#include "base/url.h"

enum { FEEDS_MAX = 10000, FEED_LIST_BYTES_MAX = 8 << 20 };

/* Start from {0}. No address is in it twice. */
typedef struct {
    url *urls;
    size_t count, capacity;
} feed_list;

/* These add to the list. They fail, naming the place, at an entry that is no http or https address, and if
 * there is no entry at all. Free the list in either case. */
status feed_list_read(const char *path, feed_list *list, error *err);
status feed_list_parse(span bytes, const char *name, feed_list *list, error *err);
void feed_list_free(feed_list *list);

bool feed_list_has_host(const feed_list *list, const char *host);
