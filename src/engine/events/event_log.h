/* Keeps the event log. It runs the detector on each round under the user's watchlist and mutes, and stores
 * the round's trends, alerts and other events. One thread at a time. */
#pragma once

#include "learn/model/round.h"
#include "meaning/drift/finding.h"
#include "meaning/inventory/sense_change.h"

typedef struct event_log event_log;

enum { ALERTS_PER_MONTH_USUAL = 20 };

/* What the user chooses. It may differ from one run to the next. */
typedef struct {
    uint32_t alerts_per_month;
} alert_settings;

typedef struct {
    const char *dir;
    size_t memory_bytes; /* The detector's own share of the budget. */
    corpus *corpus;      /* Borrowed, for event_log_record. */
    uint64_t generation;
    alert_settings alerts;
} event_log_config;

typedef struct {
    uint64_t last_seq; /* Of the events that are stored, and so may be published. */
    uint64_t alerts, alerts_over_budget, uses_dropped, stories_not_tested;
} event_log_stats;

/* On failure *out is NULL. */
status event_log_open(const event_log_config *config, event_log **out, error *err);
void event_log_close(event_log *c); /* NULL is fine. */

/* These three take each round in turn, never a preview. The second needs the corpus to have its stories, and
 * its events are durable when the third returns. A round that is given again after a crash stores nothing
 * again, and runs under the watchlist, mutes and budget that it first had. An event that an earlier
 * generation stored is not stored again, and the others of a replay are marked `backfilled`. After a failure,
 * only event_log_close may be called. */
status event_log_take(event_log *c, const round_view *round, bool is_replay, error *err);
status event_log_detect(event_log *c, corpus *stories, error *err);
status event_log_record(event_log *c, const sense_changes *changes, error *err);
/* What that round found, lent until the next. */
const findings *event_log_findings(const event_log *c);

event_log_stats event_log_get_stats(const event_log *c);

/* Equal states give equal bytes. */
void event_log_save(const event_log *c, sink *s);
/* Replaces the state. If the bytes make no sense, the source is failed and the state stays. */
void event_log_load(event_log *c, source *s);
