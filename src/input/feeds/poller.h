/* Polls feeds on a thread of its own, and hands on each new item until it is acknowledged. */
#pragma once

#include "base/document.h"
#include "base/health.h"
#include "input/feeds/feed_list.h"

typedef struct poller poller;

/* All are called on the poller's thread. */
typedef struct {
    status (*add)(void *context, const document *doc, error *err);
    /* Returns OK once all that was added is safe. After a failure of either, the same documents come again.
     */
    status (*commit)(void *context, error *err);
    /* For the log: a feed has moved, or one more has begun to fail. The message may quote a server. */
    void (*notice)(void *context, const char *message);
    void *context;
} poller_handler;

typedef struct {
    const char *dir;
    const feed_list *feeds; /* Must outlive the poller. */
    health_registry *health;
    bool full_text;
    double interval_s, host_gap_s, timeout_s;
} poller_config;

/* The caller must hold the folder's lock. On failure *out is NULL. */
status poller_start(const poller_config *config, const poller_handler *handler, poller **out, error *err);
/* Abandons the requests under way, and waits for a handler that is running. NULL is fine. */
void poller_stop(poller *p);

/* The pause before the next poll, after so many failures in a row and with this Retry-After. */
double poller_pause_s(double interval_s, int64_t failures, double retry_after_s);
