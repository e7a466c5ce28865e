#include "serve/http/metrics.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "input/feeds/feed_report.h"
#include "input/formats/dates/date.h"

#include <inttypes.h>

/* A name that ends in _total is a counter, and any other a gauge. */
typedef struct {
    const char *field, *name, *help;
} metric;

static const metric numbers[] = {
    {"documents", "documents_total", "Stories learned from."},
    {"duplicates", "duplicates_total", "Documents that repeated an earlier story."},
    {"rejected", "rejected_total", "Documents that were refused."},
    {"other_language", "other_language_total", "Documents left out for their language."},
    {"future_dates", "future_dates_total", "Documents dated in the future."},
    {"tokens", "tokens_total", "Tokens learned from."},
    {"furniture_tokens", "furniture_tokens_total", "Tokens left out as boilerplate."},
    {"rounds", "rounds_total", "Rounds of learning."},
    {"snapshot", "snapshots_total", "Snapshots published."},
    {"events", "events_total", "Events raised."},
    {"alerts", "alerts_total", "Alerts raised."},
    {"vocabulary", "vocabulary_terms", "Words and phrases in the current snapshot."},
    {"terms_not_screened", "terms_not_screened", "Terms that there is no memory to screen for new senses."},
    {"atoms", "atoms", "Atoms in the current snapshot."},
    {"atoms_retired", "atoms_retired_total", "Atoms that were retired."},
    {"terms_admitted", "terms_admitted_total", "Terms that entered the vocabulary."},

    {"terms_evicted", "terms_evicted_total", "Terms dropped to keep within the memory budget."},
    {"pairs_evicted", "pairs_evicted_total", "Pair counts dropped to keep within the memory budget."},
    {"fingerprints_forgotten", "fingerprints_forgotten_total", "Fingerprints of old stories dropped."},
    {"steps_refused", "steps_refused_total", "Updates that were refused for not being finite."},
    {"alerts_over_budget", "alerts_over_budget_total", "Alerts held back by the alert budget."},
    {"uses_dropped", "uses_dropped_total", "Uses that the detector let go for want of memory."},
    {"stories_not_tested", "stories_not_tested_total", "Stories that came too late to be tested for change."},
    {"stories_thinned", "stories_thinned_total", "Stored stories dropped to keep within the disk budget."},
    {"nats_messages_lost", "nats_messages_lost_total", "Messages that NATS dropped before they were read."},
    {"journal_lost_bytes", "journal_lost_bytes_total", "Damaged bytes of the journal that were passed over."},

    {"acknowledged", "acknowledged_total", "Documents acknowledged in this run."},
    {"batches_resent", "batches_resent_total", "Batches that a producer sent again."},
    {"requests_deferred", "requests_deferred_total", "Requests on the wire that had to wait."},
    {"requests_bad", "requests_bad_total", "Malformed requests on the wire."},
    {"requests_denied", "requests_denied_total", "Requests on the wire that lacked the right."},
    {"connections_denied", "connections_denied_total", "Connections on the wire with an unknown key."},
    {"queries_cancelled", "queries_cancelled_total", "Queries given up because their client had gone."},
    {"remote_tasks", "remote_tasks_total", "Tasks done by remote workers."},
    {"tasks_taken_back", "tasks_taken_back_total", "Tasks taken back from remote workers."},
    {"disk_failures", "disk_failures_total", "Writes that failed."},
    {"recoveries", "recoveries_total", "Recoveries from a checkpoint after a failure."},
    {"checkpoints", "checkpoints_total", "Checkpoints written in this run."},
    {"checkpoints_damaged", "checkpoints_damaged_total", "Checkpoints that could not be loaded."},
    {"webhook_sent", "webhook_sent_total", "Alerts delivered to the webhook."},
    {"webhook_retries", "webhook_retries_total", "Deliveries to the webhook that were tried again."},
    {"webhook_refused", "webhook_refused_total", "Alerts that the webhook refused."},

    {"pending_bytes", "pending_bytes", "Text that is acknowledged and not yet learned."},
    {"resident_bytes", "resident_bytes", "Memory in use."},
    {"pair_bytes", "pair_bytes", "Memory that the pair counts use."},
    {"memory_budget_bytes", "memory_budget_bytes", "The value of --memory."},
    {"archive_bytes", "archive_bytes", "Disk that the archive and its index take."},
    {"disk_budget_bytes", "disk_budget_bytes", "The value of --disk."},
    {"workers", "workers", "Local workers."},
    {"uptime_s", "uptime_seconds", "Time since the engine started."},
};

static const metric times[] = {
    {"time", "stream_time_seconds", "The date that the stream has reached, since 1970."},
    {"published", "published_time_seconds", "When the current snapshot was published, since 1970."},
};

static void put_head(buffer *out, const char *name, const char *help)
{
    buffer_printf(out, "# HELP sensewire_%s %s\n# TYPE sensewire_%s %s\n", name, help, name,
                  span_ends(span_of(name), "_total") ? "counter" : "gauge");
}

static void put_metric(buffer *out, const char *name, const char *help, int64_t value)
{
    put_head(out, name, help);
    buffer_printf(out, "sensewire_%s %" PRId64 "\n", name, value);
}

static void put_engine(buffer *out, json_object *report)
{
    for (const metric *m = numbers; m < numbers + COUNT_OF(numbers); m++)
        if (json_object_object_get(report, m->field))
            put_metric(out, m->name, m->help, record_integer(report, m->field));
    for (const metric *m = times; m < times + COUNT_OF(times); m++)
        if (record_text(report, m->field).size)
            put_metric(out, m->name, m->help, date_parse(record_text(report, m->field)));
}

static void put_health(buffer *out, json_object *report)
{
    put_metric(out, "ready", "1 while the engine can take documents and learn.",
               record_flag(report, "ready"));
    put_head(out, "trouble", "Faults that show in `status` now, by part.");
    for (health_part part = 0; part < HEALTH_PART_COUNT; part++) {
        size_t count = 0;
        for (size_t i = 0; i < record_count(report, "troubles"); i++)
            count += span_is(record_text(record_item(report, "troubles", i), "part"), health_part_name(part));
        buffer_printf(out, "sensewire_trouble{part=\"%s\"} %zu\n", health_part_name(part), count);
    }
    put_head(out, "faults_total", "Faults that began in this run, by part.");
    json_object *faults = json_object_object_get(report, "faults");
    for (health_part part = 0; part < HEALTH_PART_COUNT; part++)
        buffer_printf(out, "sensewire_faults_total{part=\"%s\"} %" PRId64 "\n", health_part_name(part),
                      record_integer(faults, health_part_name(part)));
}

static void put_feeds(buffer *out, json_object *health)
{
    static const char *const states[] = {"new", "ok", "quiet", "failing", "gone", "stopped"};
    put_head(out, "feeds", "Listed feeds, by state.");
    for (size_t s = 0; s < COUNT_OF(states); s++) {
        size_t count = 0;
        for (size_t i = 0; i < record_count(health, "feeds"); i++)
            count += span_is(record_text(record_item(health, "feeds", i), "state"), states[s]);
        buffer_printf(out, "sensewire_feeds{state=\"%s\"} %zu\n", states[s], count);
    }
}

static void put_http(buffer *out, server_state *s)
{
    put_metric(out, "http_streams", "Open streams of server-sent events.", s->streams);
    put_head(out, "http_requests_total", "HTTP requests answered, by status.");
    for (unsigned code = 0; code < HTTP_CODES; code++)
        if (s->replies[code] || code == 200)
            buffer_printf(out, "sensewire_http_requests_total{code=\"%u\"} %" PRIu64 "\n", code,
                          (uint64_t)s->replies[code]);
}

void metrics_write(server_state *s, buffer *out)
{
    json_object *report = engine_status(s->engine), *health;
    put_engine(out, report);
    put_health(out, report);
    if (feed_report(s->dir, &health, NULL) == OK)
        put_feeds(out, health);
    put_http(out, s);
    json_object_put(health);
    json_object_put(report);
}
