/* Turns the learner's rounds into stored events. It runs the drift detector under the user's watchlist and
 * mutes, and quotes the evidence. Only the learner's thread calls it. */
#pragma once

#include "base/pool.h"
#include "model/round.h"

typedef struct chronicle chronicle;

enum { ALERTS_PER_MONTH_USUAL = 20 };

/* What the user chooses. It may differ from one run to the next. */
typedef struct {
    uint32_t alerts_per_month;
} alert_settings;

typedef struct {
    const char *dir;
    size_t memory_bytes; /* Drift's own share of the budget. */
    uint64_t seed;
    alert_settings alerts;
} chronicle_config;

typedef struct {
    uint64_t last_seq; /* Of the events that are stored, and so may be published. */
    uint64_t alerts, alerts_over_budget, uses_dropped;
} chronicle_stats;

/* The pool is borrowed, and may be NULL. On failure *out is NULL. */
status chronicle_open(const chronicle_config *config, pool *threads, chronicle **out, error *err);
/* NULL is fine. */
void chronicle_close(chronicle *c);

/* Takes each round from model_learn, never a preview, after uses_add_round. Its events are durable on return.
 * A round that is replayed after a crash stores nothing again, and runs under the watchlist, mutes and budget
 * that it first had. After a failure, only chronicle_close may be called. */
status chronicle_round(chronicle *c, const round_view *round, error *err);

chronicle_stats chronicle_get_stats(const chronicle *c);

/* Equal states give equal bytes. */
void chronicle_save(const chronicle *c, sink *s);
/* Replaces the state. If the bytes make no sense, the source is failed and the state stays.
 */
void chronicle_load(chronicle *c, uint32_t term_count, source *s);
