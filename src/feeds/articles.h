/* Fetches the articles that queued items link to, one at a time from each site, as its robots.txt allows. An
 * item whose article cannot be had goes on as the feed gave it. */
#pragma once

#include "feeds/fetcher.h"
#include "feeds/ledger.h"

typedef struct articles articles;

/* Both are borrowed. */
articles *articles_new(fetcher *web, ledger *book);
/* Only together with the fetcher, which still points to it. NULL is fine. */
void articles_free(articles *a);

/* Begins on the next item of each idle site. Also reports a failure of the ledger since the last call. */
status articles_advance(articles *a, error *err);
