/* The engine's counters, and the JSON that `status` and HTTP show. */
#pragma once

#include "engine/learner/state.h"
#include "keep/store/snapshot.h"

#include <json.h>

#define REPORT_FILE "status.json"

typedef struct {
    state_totals totals;
    model_stats model;
    repeats_counts repeats;
    event_log_stats event_log;
    uint64_t terms_not_screened;
    archive_totals archive;
    uint64_t archive_bytes;
    bool is_catching_up; /* The state is being learned again, and holds less than it did. */
    uint64_t digest;     /* As of the last snapshot or checkpoint. */

    snapshot_info snapshot; /* The current one, whose number is 0 if there is none. */
    int64_t snapshot_time_s;
    uint32_t vocabulary, atoms;
    uint64_t flushed_position; /* A thorough snapshot holds the journal before this. */

    /* In this run. */
    uint64_t checkpoints, checkpoints_damaged, disk_failures, recoveries;
    uint64_t remote_tasks, tasks_taken_back;
    error trouble; /* The failure that the learner is waiting out, if any. */
} learner_report;

/* What is counted outside the learner, in this run. */
typedef enum {
    COUNT_ACKNOWLEDGED,
    COUNT_BATCHES_RESENT,
    COUNT_REQUESTS_DEFERRED,
    COUNT_REQUESTS_BAD,
    COUNT_REQUESTS_DENIED,
    COUNT_CONNECTIONS_DENIED,
    COUNT_JOURNAL_FAILURES,
    COUNT_QUERIES_CANCELLED,
    COUNT_WEBHOOK_SENT,
    COUNT_WEBHOOK_RETRIES,
    COUNT_WEBHOOK_REFUSED,
    RUN_COUNTERS
} run_counter;

void report_set_snapshot(learner_report *r, const snapshot_info *info, const lexicon *lex);

/* A new object, of what holds whether or not an engine runs. While the learner catches up, no counter is less
 * than the folder last saved. */
json_object *report_totals(const char *dir, const learner_report *r, const settings *s);
void report_add_run(json_object *out, const learner_report *r, const uint64_t counts[RUN_COUNTERS]);

/* Keeps the totals in the folder, for when no engine runs. */
status report_save(const char *dir, const learner_report *r, const settings *s, error *err);
/* The caller releases *out. A folder that has learned nothing gives zeros. */
status report_load(const char *dir, json_object **out, error *err);
