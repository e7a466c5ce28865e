/* Many HTTP requests at once, at a polite rate for each host. One thread, except for fetcher_interrupt. */
#pragma once

#include "input/feeds/feed_list.h"
#include "input/feeds/transfer.h"

typedef struct fetcher fetcher;

enum { REDIRECTS_MAX = 8 };

typedef struct {
    request asked; /* What it points to must last until `done` is called. */
    double delay_s;
    bool follow_redirects;
    /* Called once, from fetcher_run, unless the fetcher is freed first. It may start further fetches. */
    void (*done)(void *context, const response *answer);
    void *context;
} fetch_request;

/* The hosts of `listed`, which must outlive the fetcher, need not have public addresses. */
fetcher *fetcher_new(const feed_list *listed, double host_gap_s, double timeout_s);
void fetcher_free(fetcher *f); /* NULL is fine. */

/* An address that cannot be fetched is reported through `done`, like any other failure. */
void fetcher_add(fetcher *f, const char *address, const fetch_request *e);
/* Works until a request ends, or until this time on the steady clock. */
void fetcher_run(fetcher *f, double until_s);
/* Makes fetcher_run return at once, now and ever after. */
void fetcher_interrupt(fetcher *f);
bool fetcher_is_interrupted(const fetcher *f);
