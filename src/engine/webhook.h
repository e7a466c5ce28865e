/* Posts each alert to a URL, in order and at least once, from a thread of its own. It reads events.db and
 * keeps its place in the data folder, so a receiver that is down holds up nothing and misses nothing. */
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct webhook webhook;

typedef struct {
    uint64_t sent, retries, refused;
} webhook_stats;

/* A folder's first webhook starts after `last_seq`; any later one, after the last alert that was posted.
 * ERR_USAGE unless the URL is http or https. */
status webhook_start(const char *dir, const char *url, uint64_t last_seq, webhook **out, error *err);

/* These three take NULL for no webhook. Waking says that there are new alerts. */
void webhook_wake(webhook *w);
webhook_stats webhook_get_stats(webhook *w);
/* Goes on for a few seconds if alerts are waiting, then leaves them for the next run. */
void webhook_stop(webhook *w);
