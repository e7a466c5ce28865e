/* A polite crawler: it fetches the articles that queued items link to, one at a time from each site, as its
 * robots.txt allows. An item whose article cannot be had goes on as the feed gave it. */
#pragma once

#include "input/feeds/feed_store.h"
#include "input/feeds/fetcher.h"

typedef struct crawler crawler;

/* Both are borrowed. */
crawler *crawler_new(fetcher *http, feed_store *store);
/* Only together with the fetcher, which still points to it. NULL is fine. */
void crawler_free(crawler *c);

/* Begins on the next item of each idle site. Also reports a failure of the store since the last call. */
status crawler_advance(crawler *c, error *err);
