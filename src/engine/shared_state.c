#include "engine/shared_state.h"

#include "base/memory.h"
#include "base/record.h"

#include <sys/eventfd.h>
#include <time.h>

void wakeup_signal(int wakeup)
{
    eventfd_write(wakeup, 1);
}

void wakeup_clear(int wakeup)
{
    eventfd_read(wakeup, &(eventfd_t){0});
}

learner_report shared_get_report(shared_state *shared)
{
    pthread_mutex_lock(&shared->lock);
    learner_report report = shared->report;
    pthread_mutex_unlock(&shared->lock);
    return report;
}

void shared_set_report(shared_state *shared, const learner_report *report)
{
    pthread_mutex_lock(&shared->lock);
    bool is_news = report->snapshot.number != shared->report.snapshot.number ||
                   report->event_log.last_seq != shared->report.event_log.last_seq;
    shared->report = *report;
    pthread_mutex_unlock(&shared->lock);
    if (is_news)
        wakeup_signal(shared->frontend_wakeup);
}

uint64_t shared_pending_bytes(shared_state *shared)
{
    uint64_t archived = shared->archived_position;
    return shared->journal_end - archived;
}

void shared_fail(shared_state *shared, const error *why)
{
    pthread_mutex_lock(&shared->lock);
    if (!shared->failed)
        shared->failure = *why;
    shared->failed = true;
    pthread_mutex_unlock(&shared->lock);
}

json_object *shared_status(shared_state *shared)
{
    learner_report report = shared_get_report(shared);
    json_object *out = report_totals(shared->config.dir, &report, &shared->config.settings);
    uint64_t counts[RUN_COUNTERS];
    for (int i = 0; i < RUN_COUNTERS; i++)
        counts[i] = shared->counts[i];
    report_add_run(out, &report, counts);
    record_set_flag(out, "running", true);
    record_set_integer(out, "pending_bytes",
                       MAX((int64_t)shared->journal_end - record_integer(out, "position"), 0));
    record_set_integer(out, "uptime_s", time(NULL) - shared->started_s);
    record_set_integer(out, "workers", shared->config.workers);
    health_describe(shared->config.health, out);
    return out;
}
