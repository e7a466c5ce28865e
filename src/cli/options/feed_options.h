/* The options of `serve` and `poll` that poll feeds. */
#pragma once

#include "base/health.h"
#include "cli/options/args.h"
#include "serve/client/address.h"

extern const option options_feeds[]; /* --feeds, --full-text and the pace of polling. */

typedef struct feed_service feed_service;

/* Starts polling on a thread of its own, and sends the items to `to` or to --nats. The caller holds the lock
 * on --dir. Without --feeds *out is NULL, and feeds that were polled here before are reported as trouble. A
 * bad list of feeds fails here. */
status feed_service_start(const args *a, const address *to, health_registry *health, feed_service **out,
                          error *err);
/* Call it while the engine still runs. NULL is fine. */
void feed_service_stop(feed_service *service);
