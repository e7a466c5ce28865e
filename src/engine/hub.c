#include "engine/hub.h"

#include "base/memory.h"
#include "base/record.h"

#include <sys/eventfd.h>
#include <time.h>

void bell_ring(int bell)
{
    eventfd_write(bell, 1);
}

void bell_silence(int bell)
{
    eventfd_read(bell, &(eventfd_t){0});
}

learner_report hub_get_report(hub *h)
{
    pthread_mutex_lock(&h->lock);
    learner_report report = h->report;
    pthread_mutex_unlock(&h->lock);
    return report;
}

void hub_set_report(hub *h, const learner_report *report)
{
    pthread_mutex_lock(&h->lock);
    bool is_news = report->snapshot.number != h->report.snapshot.number ||
                   report->chronicle.last_seq != h->report.chronicle.last_seq;
    h->report = *report;
    pthread_mutex_unlock(&h->lock);
    if (is_news)
        bell_ring(h->front_bell);
}

uint64_t hub_pending_bytes(hub *h)
{
    uint64_t archived = h->archived_position;
    return h->journal_end - archived;
}

void hub_fail(hub *h, const error *why)
{
    pthread_mutex_lock(&h->lock);
    if (!h->failed)
        h->failure = *why;
    h->failed = true;
    pthread_mutex_unlock(&h->lock);
}

json_object *hub_status(hub *h)
{
    learner_report report = hub_get_report(h);
    json_object *out = report_totals(h->config.dir, &report, &h->config.settings);
    uint64_t counts[RUN_COUNTERS];
    for (int i = 0; i < RUN_COUNTERS; i++)
        counts[i] = h->counts[i];
    report_add_run(out, &report, counts);
    record_set_flag(out, "running", true);
    record_set_integer(out, "pending_bytes",
                       MAX((int64_t)h->journal_end - record_integer(out, "position"), 0));
    record_set_integer(out, "uptime_s", time(NULL) - h->started_s);
    record_set_integer(out, "workers", h->config.workers);
    health_describe(h->config.health, out);
    return out;
}
