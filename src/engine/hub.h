/* All that the engine's threads share. Each field has one writer, or is fixed before they start. */
#pragma once

#include "base/job_queue.h"
#include "engine/engine.h"
#include "engine/report.h"
#include "store/run_log.h"

#include <pthread.h>

typedef struct {
    engine_config config;
    void *context; /* ZeroMQ's. */
    run_log runs;
    job_queue *queries; /* The query server. */
    int64_t started_s;
    int front_bell, learner_bell;

    /* Written by the front. */
    _Atomic uint64_t journal_end;
    _Atomic uint64_t flush_position; /* Somebody waits for a thorough snapshot that reaches this. */
    atomic_bool intake_closed;       /* The journal will grow no further. */
    _Atomic uint64_t counts[RUN_COUNTERS];

    /* Written by the learner. */
    _Atomic uint64_t archived_position;
    atomic_bool wants_journal_cut; /* The front cuts it, and clears this. */

    atomic_bool stopping; /* The front is to close the intake. */
    atomic_bool hurries;  /* The learner is to leave a long backlog to the next run. */
    atomic_bool finished; /* The learner is done, so the front is to end. */
    atomic_bool failed;

    pthread_mutex_t lock; /* For the rest. */
    learner_report report;
    error failure;
} hub;

/* A bell wakes a thread that polls it. The thread silences it before looking for the cause. */
void bell_ring(int bell);
void bell_silence(int bell);

learner_report hub_get_report(hub *h);
void hub_set_report(hub *h, const learner_report *report);
/* Acknowledged, and not yet in the archive. */
uint64_t hub_pending_bytes(hub *h);
/* Ends the engine. The first failure is the one that is kept. */
void hub_fail(hub *h, const error *why);
json_object *hub_status(hub *h);
