/* All that the engine's threads share. Each field has one writer, or is fixed before they start. */
#pragma once

#include "engine/engine.h"
#include "engine/report.h"
#include "keep/store/run_log.h"

#include <pthread.h>

typedef struct {
    engine_config config;
    void *context; /* ZeroMQ's. */
    run_log runs;
    query_server *queries;
    int64_t started_s;
    int frontend_wakeup, learner_wakeup;

    /* Written by the frontend. */
    _Atomic uint64_t journal_end;
    _Atomic uint64_t flush_position; /* Somebody waits for a thorough snapshot that reaches this. */
    atomic_bool ingest_closed;       /* The journal will grow no further. */
    _Atomic uint64_t counts[RUN_COUNTERS];

    /* Written by the learner. */
    _Atomic uint64_t archived_position;
    atomic_bool wants_journal_cut; /* The frontend cuts it, and clears this. */

    atomic_bool stopping; /* The frontend is to stop taking documents. */
    atomic_bool hurries;  /* The learner is to leave a long backlog to the next run. */
    atomic_bool finished; /* The learner is done, so the frontend is to end. */
    atomic_bool failed;

    pthread_mutex_t lock; /* For the rest. */
    learner_report report;
    error failure;
} shared_state;

/* A wakeup is an eventfd that a thread polls. The thread clears it before looking for the cause. */
void wakeup_signal(int wakeup);
void wakeup_clear(int wakeup);

learner_report shared_get_report(shared_state *shared);
void shared_set_report(shared_state *shared, const learner_report *report);
/* Acknowledged, and not yet in the archive. */
uint64_t shared_pending_bytes(shared_state *shared);
/* Ends the engine. The first failure is the one that is kept. */
void shared_fail(shared_state *shared, const error *why);
json_object *shared_status(shared_state *shared);
