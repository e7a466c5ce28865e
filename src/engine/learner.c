#include "engine/learner.h"

#include "base/clock.h"
#include "base/memory.h"
#include "engine/checkpoint.h"
#include "engine/dispatcher.h"
#include "engine/publisher.h"
#include "wire/socket.h"

#include <math.h>

/* A checkpoint is due when a replay would take this long, or would read this much. It waits, though, until it
 * is a small share of the time. */
#define REPLAY_S 15.0
#define UNSERVED_REPLAY_S 120.0 /* Nobody waits for `learn` to come back. */
#define REPLAY_BYTES (256 * MIB)
#define CHECKPOINT_SHARE 0.1
#define RETRY_S 0.25 /* After a failure of the disk. It doubles each time. */
#define RETRY_MAX_S 16.0

struct learner {
    hub *hub;
    pool *threads;
    dispatcher *dispatcher;
    state state;
    publisher publisher;
    learner_report report;
    uint64_t digested_keys; /* The state's key_count when the digest was taken. */

    uint64_t checkpoint_position;
    double replay_s, checkpoint_s;
    double retry_s, retry_at_s;
};

static void share_report(learner *l)
{
    l->report.totals = l->state.totals;
    l->report.model = model_get_stats(l->state.model);
    l->report.repeats = repeats_count(l->state.repeats);
    l->report.chronicle = chronicle_get_stats(l->state.chronicle);
    dispatcher_report(l->dispatcher, &l->report);
    hub_set_report(l->hub, &l->report);
}

static void note_trouble(learner *l, const error *why)
{
    health_raise(l->hub->config.health, HEALTH_LEARNER, "write", "%s; trying again until it works",
                 why->message);
    l->report.trouble = *why;
    l->report.disk_failures++;
    l->retry_s = CLAMP(2 * l->retry_s, RETRY_S, RETRY_MAX_S);
    l->retry_at_s = clock_steady_s() + l->retry_s;
    hub_set_report(l->hub, &l->report);
}

static bool outlasts_failures(const learner *l)
{
    return l->hub->config.serves && !l->hub->intake_closed;
}

/* Follows the writing of a snapshot or checkpoint. Its failure leaves the state sound, so learning goes on.
 */
static status after_writing(learner *l, status st, error *err)
{
    if (st == OK) {
        l->report.trouble = (error){0};
        if (l->digested_keys != l->state.key_count)
            l->report.digest = state_digest(&l->state);
        l->digested_keys = l->state.key_count;
        TRY(uses_get_stats(l->state.uses, &l->report.uses, err));
        share_report(l);
        st = report_save(l->hub->config.dir, &l->report, &l->hub->config.settings, err);
    }
    if (st == OK) {
        l->retry_s = 0;
        health_clear(l->hub->config.health, HEALTH_LEARNER, "write");
    }
    if (st == OK || !outlasts_failures(l))
        return st;
    note_trouble(l, err);
    return OK;
}

static status publish(learner *l, const lexicon *lex, snapshot_kind kind, double began_s, error *err)
{
    const settings *set = &l->hub->config.settings;
    snapshot_info info = {.documents = model_get_stats(l->state.model).stories,
                          .position = l->state.totals.position,
                          .seed = set->seed,
                          .period = set->period,
                          .kind = kind};
    status st = publisher_write(&l->publisher, &info, lex, began_s, err);
    if (st == OK)
        report_set_snapshot(&l->report, &info, lex);
    model_end_preview(l->state.model);
    return after_writing(l, st, err);
}

static status publish_preview(learner *l, preview_effort effort, error *err)
{
    double began_s = clock_steady_s();
    const lexicon *lex;
    TRY(state_preview(&l->state, effort, &lex, err));
    return publish(l, lex, effort == PREVIEW_QUICK ? SNAPSHOT_QUICK : SNAPSHOT_THOROUGH, began_s, err);
}

static bool is_flushed(const learner *l)
{
    uint64_t stories = model_get_stats(l->state.model).stories;
    return stories == 0 || (!l->publisher.is_stale && l->report.snapshot.kind == SNAPSHOT_THOROUGH);
}

static status flush(learner *l, error *err)
{
    if (is_flushed(l)) {
        TRY(state_sync(&l->state, err)); /* Repeats bring no snapshot, but may name further outlets. */
        TRY(after_writing(l, OK, err));
    } else {
        TRY(publish_preview(l, PREVIEW_THOROUGH, err));
    }
    if (is_flushed(l))
        l->report.flushed_position = l->state.totals.position;
    hub_set_report(l->hub, &l->report);
    return OK;
}

static status write_checkpoint(learner *l, error *err)
{
    double began_s = clock_steady_s();
    TRY(state_sync(&l->state, err));
    status st =
        checkpoint_write(&l->state, l->hub->config.dir, l->checkpoint_position, &l->report.digest, err);
    if (st == OK) {
        l->digested_keys = l->state.key_count;
        l->checkpoint_position = l->state.totals.position;
        l->checkpoint_s = clock_steady_s() - began_s;
        l->replay_s = 0;
        l->report.checkpoints++;
    }
    return after_writing(l, st, err);
}

/* During a replay, the current snapshot may hold more than the state does. */
static bool may_publish(const learner *l)
{
    bool has_caught_up = l->state.totals.position == l->hub->journal_end ||
                         model_get_stats(l->state.model).stories >= l->report.snapshot.documents;
    return has_caught_up && clock_steady_s() >= l->retry_at_s;
}

static status learn_round(learner *l, error *err)
{
    const lexicon *lex;
    TRY(state_learn(&l->state, &lex, err));
    double now_s = clock_steady_s();
    bool is_wanted = now_s >= publisher_due_s(&l->publisher, false) ||
                     (l->hub->config.serves && publisher_is_outgrown(&l->publisher, lex));
    bool is_due =
        is_wanted && may_publish(l) && model_get_stats(l->state.model).stories > l->report.snapshot.documents;
    return is_due ? publish(l, lex, SNAPSHOT_QUICK, now_s, err) : OK;
}

static status learn_item(learner *l, task_item *item, error *err)
{
    if (!item->kept) {
        l->state.totals.other_language++;
        return OK;
    }
    model_stats before = model_get_stats(l->state.model);
    bool round_due;
    TRY(state_take(&l->state, &item->doc, &item->words, &round_due, err));
    model_stats after = model_get_stats(l->state.model);
    if (after.stories > before.stories)
        publisher_note_text(&l->publisher, after.tokens - before.tokens);
    return round_due ? learn_round(l, err) : OK;
}

static status learn_parcel(learner *l, const parcel *p, error *err)
{
    double began_s = clock_steady_s();
    for (uint32_t i = 0; i < p->task->count; i++)
        TRY(learn_item(l, &p->task->items[i], err));
    state_totals *totals = &l->state.totals;
    totals->rejected += p->entry->rejected;
    totals->future_dates += p->entry->future_dates;
    totals->lost_bytes += p->lost_bytes;
    totals->position = p->end;
    l->replay_s += clock_steady_s() - began_s;
    share_report(l);
    return OK;
}

static bool checkpoint_is_due(const learner *l)
{
    double replay_max_s = l->hub->config.serves ? REPLAY_S : UNSERVED_REPLAY_S;
    return clock_steady_s() >= l->retry_at_s &&
           (l->replay_s >= MAX(replay_max_s, l->checkpoint_s / CHECKPOINT_SHARE) ||
            l->state.totals.position - l->checkpoint_position >= REPLAY_BYTES);
}

static double preview_due_s(const learner *l)
{
    return publisher_due_s(&l->publisher, l->state.totals.position < l->hub->journal_end);
}

/* Runs between two entries, where the state matches a position. */
static status do_chores(learner *l, error *err)
{
    uint64_t wanted = l->hub->flush_position;
    if (may_publish(l) && wanted > l->report.flushed_position && wanted <= l->state.totals.position)
        TRY(flush(l, err));
    if (may_publish(l) && clock_steady_s() >= preview_due_s(l))
        TRY(publish_preview(l, PREVIEW_QUICK, err));
    if (checkpoint_is_due(l))
        TRY(write_checkpoint(l, err));
    bool has_retried =
        l->report.trouble.code != OK && !l->publisher.is_stale && clock_steady_s() >= l->retry_at_s;
    return has_retried ? after_writing(l, OK, err) : OK;
}

static double idle_time_s(const learner *l)
{
    double now_s = clock_steady_s();
    if (l->retry_at_s > now_s)
        return l->retry_at_s - now_s;
    return may_publish(l) ? preview_due_s(l) - now_s : INFINITY;
}

static status learn_until_closed(learner *l, error *err)
{
    while (!l->hub->intake_closed || l->state.totals.position < l->hub->journal_end) {
        parcel next;
        TRY(do_chores(l, err));
        TRY(dispatcher_next(l->dispatcher, &next, err));
        if (next.entry)
            TRY(learn_parcel(l, &next, err));
        else if (!l->hub->intake_closed || l->state.totals.position < l->hub->journal_end)
            dispatcher_wait(l->dispatcher, idle_time_s(l));
    }
    /* The checkpoint comes first, since it gives the digest for nothing. */
    if (l->state.totals.position > l->checkpoint_position)
        TRY(write_checkpoint(l, err));
    return flush(l, err);
}

static status recover(learner *l, error *err)
{
    TRY(checkpoint_recover(&l->state, &l->hub->config, l->threads, &l->report.checkpoints_damaged, err));
    l->checkpoint_position = l->state.totals.position;
    l->replay_s = 0;
    l->digested_keys = UINT64_MAX;
    dispatcher_seek(l->dispatcher, l->checkpoint_position);
    if (model_get_stats(l->state.model).stories != l->report.snapshot.documents)
        publisher_note_text(&l->publisher, 0);
    return after_writing(l, OK, err);
}

/* A store that has failed may be out of step with the model, so the way on is the one after a crash. */
static status start_over(learner *l, error *err)
{
    note_trouble(l, err);
    state_close(&l->state);
    dispatcher_seek(l->dispatcher, 0);
    while (outlasts_failures(l) && clock_steady_s() < l->retry_at_s) {
        socket_wait(&(zmq_pollitem_t){.fd = l->hub->learner_bell}, 1, l->retry_at_s - clock_steady_s());
        bell_silence(l->hub->learner_bell);
    }
    l->report.recoveries++;
    double retry_s = l->retry_s;
    status st = recover(l, err);
    l->retry_s = retry_s;
    return st;
}

void *learner_run(void *argument)
{
    learner *l = argument;
    error err = {0};
    status st = learn_until_closed(l, &err);
    while (st == ERR_IO && outlasts_failures(l))
        if ((st = start_over(l, &err)) == OK)
            st = learn_until_closed(l, &err);
    if (st != OK)
        hub_fail(l->hub, &err);
    return NULL;
}

static status set_up(learner *l, void *remote_socket, error *err)
{
    TRY(dispatcher_new(l->hub, remote_socket, &l->dispatcher, err));
    TRY(publisher_open(&l->publisher, &l->hub->config, &l->report, err));
    return recover(l, err);
}

status learner_new(hub *h, void *remote_socket, learner **out, error *err)
{
    learner *l = NEW(learner, 1);
    l->hub = h;
    l->threads = pool_new(h->config.workers);
    status st = set_up(l, remote_socket, err);
    if (st != OK)
        learner_free(l);
    *out = st == OK ? l : NULL;
    return st;
}

void learner_free(learner *l)
{
    if (!l)
        return;
    dispatcher_free(l->dispatcher);
    state_close(&l->state);
    pool_free(l->threads);
    free(l);
}
