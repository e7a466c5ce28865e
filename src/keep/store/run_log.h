/* The file `runs`: each start of an engine on this folder, and how many events there were then. Like Raft's
 * terms (Ongaro and Ousterhout 2014), it tells whether a subscriber's events are still this folder's, or
 * whether a restore has forked the history. Nothing changes a log once it is begun, so any thread may read
 * it. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

#define RUN_LOG_FILE "runs"

typedef struct {
    uint64_t id;            /* It rises from run to run, is never 0, and fits in a double. */
    uint64_t events_before; /* The number of the last event when it started. */
} run_record;

typedef struct {
    run_record *runs; /* The last is the current one. */
    size_t count;
} run_log;

/* Reads the folder's log and adds a run. If only the writing fails, the log is still whole. Free it in any
 * case. */
status run_log_begin(const char *dir, uint64_t last_event, run_log *out, error *err);
void run_log_free(run_log *log);

uint64_t run_log_current(const run_log *log);
/* A subscriber has passed events 1 to `passed`, as told by the run `run`, or 0 if it does not know which.
 * Gives how many of those are surely this folder's too. */
uint64_t run_log_shared(const run_log *log, uint64_t run, uint64_t passed, uint64_t last_event);
