#include "engine/events/webhook.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/record.h"
#include "base/thread.h"
#include "keep/store/cursor.h"
#include "keep/store/events.h"

#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define LOOK_EVERY_S 0.5
#define FIRST_PAUSE_S 0.25 /* After a failure. It doubles each time. */
#define LONGEST_PAUSE_S 30.0
#define RETRY_AFTER_MAX_S 86400.0
#define PARTING_S 4.0
enum { TERMS_NAMED = 10 };

const series refused_series = {"refused", "alert"};

struct webhook {
    shared_state *shared;
    webhook_client *client;
    char *cursor_path;
    uint64_t cursor; /* No event up to this one needs posting. */
    double pause_s, retry_at_s;
    named_thread thread;
    int stop_wakeup;
    _Atomic double deadline_s; /* Infinity while the engine runs. */
};

/* What is to be posted next: one alert, or a run of backfilled ones. */
typedef struct {
    json_object *alert;
    uint64_t first, last, count;
    buffer terms;
} delivery;

static status gather(void *context, uint64_t seq, span json, error *err)
{
    delivery *d = context;
    json_object *alert = record_parse(json);
    if (!alert)
        return fail(err, ERR_CORRUPT, "%s: event %" PRIu64 " is damaged", events_schema.file, seq);
    if (!record_flag(alert, "backfilled")) {
        if (!d->count)
            *d = (delivery){.alert = json_object_get(alert), .last = seq};
        json_object_put(alert);
        return ERR_STOPPED;
    }
    if (d->count < TERMS_NAMED)
        buffer_printf(&d->terms, "%s%.*s", d->count ? ", " : "",
                      SPAN_ARGS(record_value_text(record_item(alert, "words", 0))));
    d->first = d->count++ ? d->first : seq;
    d->last = seq;
    json_object_put(alert);
    return OK;
}

static json_object *summarise_backfill(const delivery *d)
{
    json_object *out = json_object_new_object();
    char *summary = memory_printf("Older news was added, and raised %" PRIu64
                                  " alert%s about the past: %s%s. `sensewire alerts` has the evidence.",
                                  d->count, d->count == 1 ? "" : "s", d->terms.data,
                                  d->count > TERMS_NAMED ? " and others" : "");
    record_set_integer(out, "seq", (int64_t)d->last);
    record_set_text(out, "kind", span_of("backfill"));
    record_set_integer(out, "first_seq", (int64_t)d->first);
    record_set_integer(out, "alerts", (int64_t)d->count);
    record_set_text(out, "summary", span_of(summary));
    free(summary);
    return out;
}

/* Fills the delivery with the first alerts after `after`. */
static status read_delivery(const char *dir, uint64_t after, uint32_t limit, delivery *d, error *err)
{
    events *store;
    TRY(events_open(dir, DATABASE_READ, &store, err));
    status st = events_read(store, &(event_filter){.after = after, .kind = span_of("alert"), .limit = limit},
                            gather, d, err);
    events_close(store);
    if (d->count)
        d->alert = summarise_backfill(d);
    buffer_free(&d->terms);
    return st == ERR_STOPPED ? OK : st;
}

static status keep_refused(const webhook *w, const delivery *d, const error *why, error *err)
{
    const engine_config *config = &w->shared->config;
    TRY(series_prepare(&refused_series, config->dir, err));
    char *path = series_path(&refused_series, config->dir, d->last);
    status st = disk_touch(path, err);
    free(path);
    if (st == OK && config->warn)
        config->warn("%s to alert %" PRIu64 "; `sensewire resend` sends it again", why->message, d->last);
    w->shared->counts[COUNT_WEBHOOK_REFUSED] += st == OK;
    return st;
}

static status deliver(webhook *w, const delivery *d, double *retry_after_s, error *err)
{
    error why;
    status st = webhook_client_post(w->client, d->alert, retry_after_s, &why);
    w->shared->counts[COUNT_WEBHOOK_SENT] += st == OK;
    if (st == ERR_INVALID)
        TRY(keep_refused(w, d, &why, err));
    else if (st != OK)
        return fail(err, st, "%s", why.message);
    w->cursor = d->last;
    cursor_save(w->cursor_path, w->cursor, NULL); /* A failure costs a repeat after a restart. */
    return OK;
}

static void note_outcome(webhook *w, status st, double retry_after_s, const error *why)
{
    health_registry *health = w->shared->config.health;
    if (st == OK) {
        w->pause_s = 0;
        health_clear(health, HEALTH_WEBHOOK, "post");
        return;
    }
    w->shared->counts[COUNT_WEBHOOK_RETRIES]++;
    w->pause_s = CLAMP(2 * w->pause_s, FIRST_PAUSE_S, LONGEST_PAUSE_S);
    w->retry_at_s = clock_steady_s() + CLAMP(retry_after_s, w->pause_s, RETRY_AFTER_MAX_S);
    health_raise(health, HEALTH_WEBHOOK, "post", "%s; alerts wait until it takes them", why->message);
}

/* Returns whether more may be waiting. The summary of a replay waits for the replay's end. */
static bool post_next(webhook *w)
{
    learner_report report = shared_get_report(w->shared);
    uint64_t last = report.event_log.last_seq;
    if (w->cursor >= last)
        return false;
    bool is_replaying = report.archive.is_replaying;
    delivery d = {0};
    error why;
    double retry_after_s = 0;
    status st = read_delivery(w->shared->config.dir, w->cursor, is_replaying ? 1 : 0, &d, &why);
    bool is_due =
        d.alert && !(d.count && (is_replaying || shared_get_report(w->shared).archive.is_replaying));
    if (st == OK && is_due)
        st = deliver(w, &d, &retry_after_s, &why);
    if (st == OK && !d.alert)
        w->cursor = last;
    json_object_put(d.alert);
    note_outcome(w, st, retry_after_s, &why);
    return is_due || st != OK;
}

static void *run(void *context)
{
    webhook *w = context;
    for (;;) {
        bool is_parting = isfinite(w->deadline_s);
        bool has_more = clock_steady_s() < w->retry_at_s || post_next(w);
        double now_s = clock_steady_s(), next_s = has_more ? MAX(w->retry_at_s, now_s) : now_s + LOOK_EVERY_S;
        if (is_parting && (!has_more || next_s >= w->deadline_s))
            break;
        poll(&(struct pollfd){.fd = w->stop_wakeup, .events = POLLIN}, 1, (int)ceil((next_s - now_s) * 1000));
        wakeup_clear(w->stop_wakeup);
    }
    if (w->pause_s > 0 && w->shared->config.warn)
        w->shared->config.warn("the alerts after event %" PRIu64 " wait for the next run that has a webhook",
                               w->cursor);
    return NULL;
}

static status launch(webhook *w, error *err)
{
    if (w->stop_wakeup < 0)
        return fail_errno(err, "cannot start the webhook");
    TRY(webhook_client_new(&w->shared->config.webhook, &w->deadline_s, &w->client, err));
    uint64_t last = w->cursor = shared_get_report(w->shared).event_log.last_seq;
    status st = cursor_load(w->cursor_path, &w->cursor, err);
    if (st == ERR_NOT_FOUND || w->cursor > last)
        st = cursor_save(w->cursor_path, w->cursor = last, err);
    TRY(st);
    return thread_start(&w->thread, "webhook", run, w, err);
}

status webhook_start(shared_state *shared, webhook **out, error *err)
{
    *out = NULL;
    if (!shared->config.webhook.url)
        return OK;
    webhook *w = NEW(webhook, 1);
    w->shared = shared;
    w->cursor_path = memory_printf("%s/" WEBHOOK_CURSOR_FILE, shared->config.dir);
    w->stop_wakeup = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    w->deadline_s = INFINITY;
    status st = launch(w, err);
    if (st == OK)
        *out = w;
    else
        webhook_stop(w);
    return st;
}

void webhook_stop(webhook *w)
{
    if (!w)
        return;
    w->deadline_s = clock_steady_s() + PARTING_S;
    wakeup_signal(w->stop_wakeup);
    thread_join(&w->thread);
    close(w->stop_wakeup);
    webhook_client_free(w->client);
    free(w->cursor_path);
    free(w);
}

status webhook_resend(webhook_client *to, const char *dir, uint64_t seq, double *retry_after_s, error *err)
{
    events *store;
    json_object *list;
    TRY(events_open(dir, DATABASE_READ, &store, err));
    status st = events_list(store, &(event_filter){.after = seq - 1, .kind = span_of("alert"), .limit = 1},
                            &list, err);
    events_close(store);
    TRY(st);
    json_object *alert = json_object_array_get_idx(list, 0);
    st = alert && (uint64_t)record_integer(alert, "seq") == seq
             ? webhook_client_post(to, alert, retry_after_s, err)
             : fail(err, ERR_NOT_FOUND, "there is no alert %" PRIu64, seq);
    json_object_put(list);
    if (st == OK)
        webhook_dismiss(dir, seq);
    return st;
}

void webhook_dismiss(const char *dir, uint64_t seq)
{
    char *path = series_path(&refused_series, dir, seq);
    unlink(path);
    free(path);
}
