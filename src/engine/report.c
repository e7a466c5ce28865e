#include "engine/report.h"

#include "base/memory.h"
#include "base/record.h"
#include "engine/maintenance/monitor.h"
#include "keep/store/journal.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1 };

typedef struct {
    const char *name;
    uint64_t value;
} counter;

static void set_counters(json_object *out, const counter *counters, size_t count)
{
    for (size_t i = 0; i < count; i++)
        record_set_integer(out, counters[i].name, (int64_t)counters[i].value);
}

void report_set_snapshot(learner_report *r, const snapshot_info *info, const lexicon *lex)
{
    r->snapshot = *info;
    r->snapshot_time_s = lex->time_s;
    r->vocabulary = lex->term_count;
    r->atoms = lex->atom_count;
}

static void add_settings(json_object *out, const settings *s)
{
    record_set_number(out, "half_life_days", s->half_life_days);
    record_set_text(out, "period", span_of(settings_period_name(s->period)));
    record_set_text(out, "language", span_of(s->language));
    const counter counters[] = {
        {"seed", s->seed}, {"memory_budget_bytes", s->memory_bytes}, {"disk_budget_bytes", s->disk_bytes}};
    set_counters(out, counters, COUNT_OF(counters));
}

static status read_totals(const char *dir, json_object **out, error *err)
{
    int fd;
    uint64_t size_bytes;
    char *path = memory_printf("%s/" REPORT_FILE, dir);
    *out = NULL;
    status st = disk_open(path, &fd, &size_bytes, err);
    if (st == OK) {
        lseek(fd, 0, SEEK_SET);
        *out = json_object_from_fd(fd);
        close(fd);
        int64_t version = json_object_is_type(*out, json_type_object) ? record_integer(*out, "format") : 0;
        if (version == 0)
            st = fail(err, ERR_CORRUPT, "%s is damaged; the next `learn` or `serve` writes it again", path);
        else if (version != FORMAT_VERSION)
            st = fail(err, ERR_VERSION, "%s has format version %" PRId64 "; this program reads version %d",
                      path, version, FORMAT_VERSION);
    }
    if (st != OK) {
        json_object_put(*out);
        *out = NULL;
    }
    free(path);
    return st;
}

/* Those that are derived from the archive, and so start again from 0 in a replay. */
static void add_learned(json_object *out, const char *dir, const learner_report *r)
{
    counter counters[] = {
        {"documents", r->model.stories + r->archive.thinned_before},
        {"duplicates", r->archive.resent + r->totals.reprints + r->repeats.copies},
        {"tokens", r->model.tokens},
        {"rounds", r->model.rounds},
        {"exact_repeats", r->archive.resent + r->totals.reprints},
        {"copies", r->repeats.copies},
        {"templates", r->repeats.templates},
        {"furniture_sentences", r->repeats.furniture_sentences},
        {"furniture_tokens", r->repeats.furniture_tokens},
        {"fingerprints_forgotten", r->repeats.forgotten},
        {"other_language", r->totals.other_language},
        {"stories_set_aside", r->totals.set_aside},
        {"terms_admitted", r->model.terms_admitted},
        {"terms_evicted", r->model.terms_evicted},
        {"pairs_evicted", r->model.pairs_evicted},
        {"steps_refused", r->model.steps_refused},
        {"atoms_retired", r->model.atoms_retired},
        {"alerts_over_budget", r->event_log.alerts_over_budget},
        {"uses_dropped", r->event_log.uses_dropped},
        {"stories_not_tested", r->event_log.stories_not_tested},
        {"position", r->totals.position},
    };
    json_object *saved = NULL;
    if (r->is_catching_up && read_totals(dir, &saved, NULL) == OK)
        for (counter *c = counters; c < counters + COUNT_OF(counters); c++)
            c->value = MAX(c->value, (uint64_t)record_integer(saved, c->name));
    json_object_put(saved);
    set_counters(out, counters, COUNT_OF(counters));
}

json_object *report_totals(const char *dir, const learner_report *r, const settings *s)
{
    const archive_totals *a = &r->archive;
    const counter counters[] = {
        {"rejected", a->rejected},
        {"vocabulary", r->vocabulary},
        {"atoms", r->atoms},
        {"snapshot", r->snapshot.number},
        {"snapshot_documents", r->snapshot.documents},
        {"events", r->event_log.last_seq},
        {"alerts", r->event_log.alerts},
        {"terms_not_screened", r->terms_not_screened},
        {"pending_documents", a->last_id - a->last_queued_id + a->queued - r->totals.story},
        {"late_documents", a->late},
        {"replays", a->generation},
        {"replay_documents", a->is_replaying ? a->replayed : 0},
        {"future_dates", a->future_dates},
        {"dates_mended", a->dates_mended},
        {"stories_forgotten", a->forgotten},
        {"stories_thinned", a->thinned},
        {"journal_lost_bytes", a->lost_bytes},
        {"pair_bytes", r->model.pair_bytes},
        {"archive_bytes", r->archive_bytes},
        {"format", FORMAT_VERSION},
    };
    json_object *out = json_object_new_object();
    add_learned(out, dir, r);
    set_counters(out, counters, COUNT_OF(counters));
    record_set_flag(out, "replaying", a->is_replaying);
    char digest[17];
    snprintf(digest, sizeof digest, "%016" PRIx64, r->digest);
    record_set_text(out, "digest", span_of(digest));
    record_set_time(out, "time", r->model.stories ? r->model.time_s : TIME_NONE);
    record_set_time(out, "published", r->snapshot.number ? r->snapshot.published_s : TIME_NONE);
    record_set_flag(out, "running", false);
    if (s)
        add_settings(out, s);
    return out;
}

void report_add_run(json_object *out, const learner_report *r, const uint64_t counts[RUN_COUNTERS])
{
    const counter counters[] = {
        {"acknowledged", counts[COUNT_ACKNOWLEDGED]},
        {"batches_resent", counts[COUNT_BATCHES_RESENT]},
        {"requests_deferred", counts[COUNT_REQUESTS_DEFERRED]},
        {"requests_bad", counts[COUNT_REQUESTS_BAD]},
        {"requests_denied", counts[COUNT_REQUESTS_DENIED]},
        {"connections_denied", counts[COUNT_CONNECTIONS_DENIED]},
        {"queries_cancelled", counts[COUNT_QUERIES_CANCELLED]},
        {"disk_failures", counts[COUNT_JOURNAL_FAILURES] + r->disk_failures},
        {"recoveries", r->recoveries},
        {"checkpoints", r->checkpoints},
        {"checkpoints_damaged", r->checkpoints_damaged},
        {"remote_tasks", r->remote_tasks},
        {"tasks_taken_back", r->tasks_taken_back},
        {"webhook_sent", counts[COUNT_WEBHOOK_SENT]},
        {"webhook_retries", counts[COUNT_WEBHOOK_RETRIES]},
        {"webhook_refused", counts[COUNT_WEBHOOK_REFUSED]},
        {"resident_bytes", monitor_resident_bytes()},
    };
    set_counters(out, counters, COUNT_OF(counters));
}

status report_save(const char *dir, const learner_report *r, const settings *s, error *err)
{
    json_object *totals = report_totals(dir, r, s);
    char *path = memory_printf("%s/" REPORT_FILE, dir);
    status st = disk_replace_bytes(
        path, span_of(json_object_to_json_string_ext(totals, JSON_C_TO_STRING_PRETTY)), err);
    free(path);
    json_object_put(totals);
    return st;
}

status report_load(const char *dir, json_object **out, error *err)
{
    *out = NULL;
    if (access(dir, F_OK) != 0)
        return fail(err, ERR_NOT_FOUND, "there is no data folder %s; `sensewire learn FILE` makes one", dir);
    status st = read_totals(dir, out, err);
    if (st == ERR_NOT_FOUND)
        *out = report_totals(dir, &(learner_report){0}, NULL);
    if (!*out)
        return st;
    uint64_t end = 0;
    journal_find_end(dir, &end, NULL);
    record_set_integer(*out, "pending_bytes", MAX((int64_t)end - record_integer(*out, "position"), 0));
    health_registry *health = health_new(NULL);
    monitor_folder(dir, health);
    health_describe(health, *out);
    health_free(health);
    json_object_object_del(*out, "faults");
    record_set_flag(*out, "ready", false);
    return OK;
}
