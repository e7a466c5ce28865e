#include "engine/learner/learner.h"

#include "base/clock.h"
#include "base/memory.h"
#include "engine/learner/archiver.h"
#include "engine/learner/checkpoint.h"
#include "engine/learner/dispatcher.h"
#include "engine/learner/forgetting.h"
#include "engine/learner/publisher.h"
#include "engine/learner/quarantine.h"
#include "serve/wire/socket.h"

#include <math.h>

/* A checkpoint is due when learning again from the last would take this long. It waits, though, until it is a
 * small share of the time. */
#define RECOVERY_S 15.0
#define UNSERVED_RECOVERY_S 120.0 /* Nobody waits for `learn` to come back. */
#define CHECKPOINT_SHARE 0.1
#define RETRY_S 0.25 /* After a failure of the disk. It doubles each time. */
#define RETRY_MAX_S 16.0
#define REQUESTS_S 0.5           /* Between looks for a request. */
#define PARTING_BYTES (32 * MIB) /* An engine that is told to stop leaves more than this to its next run. */

struct learner {
    shared_state *shared;
    pool *threads;
    dispatcher *dispatcher;
    archiver *archiver;
    archive *archive;
    const archive_totals *archived;
    state state;
    publisher publisher;
    learner_report report;
    uint64_t digested_changes; /* The state's count when the digest was taken. */

    uint64_t checkpoint_story;
    double recovery_s, checkpoint_s;
    double retry_s, retry_at_s;
    double requests_due_s;
    uint64_t failed_story; /* Where a store failed, until learning has got past that. */
    bool has_failed;
};

static uint64_t stories_learned(const learner *l)
{
    return model_get_stats(l->state.model).stories;
}

/* In a replay, and for a while after a crash, the state holds less than users have been shown. */
static bool is_catching_up(const learner *l)
{
    return l->archived->is_replaying ||
           (l->state.totals.story < l->archived->queued && stories_learned(l) < l->report.snapshot.documents);
}

static void share_report(learner *l)
{
    learner_report *r = &l->report;
    uint64_t position = archiver_position_at(l->archiver, l->state.totals.story);
    l->state.totals.position = MAX(l->state.totals.position, position);
    r->totals = l->state.totals;
    r->archive = *l->archived;
    r->is_catching_up = is_catching_up(l);
    r->model = model_get_stats(l->state.model);
    r->repeats = repeats_count(l->state.repeats);
    interpreter_stats interpreted = interpreter_get_stats(l->state.interpreter);
    r->event_log = interpreted.event_log;
    r->terms_not_screened = interpreted.terms_not_screened;
    dispatcher_report(l->dispatcher, r);
    shared_set_report(l->shared, r);
}

static void note_trouble(learner *l, const char *key, const error *why)
{
    health_raise(l->shared->config.health, HEALTH_LEARNER, key, "%s; trying again until it works",
                 why->message);
    l->report.trouble = *why;
    l->report.disk_failures++;
    l->retry_s = CLAMP(2 * l->retry_s, RETRY_S, RETRY_MAX_S);
    l->retry_at_s = clock_steady_s() + l->retry_s;
    shared_set_report(l->shared, &l->report);
}

static bool outlasts_failures(const learner *l)
{
    return l->shared->config.serves && !l->shared->ingest_closed;
}

static status commit(learner *l, error *err)
{
    TRY(state_settle(&l->state, err));
    return archiver_commit(l->archiver, err);
}

/* Follows the writing of a snapshot or checkpoint. Its failure leaves the state sound, so learning goes on.
 */
static status after_writing(learner *l, status st, error *err)
{
    if (st == OK) {
        l->report.trouble = (error){0};
        if (l->digested_changes != l->state.changes)
            l->report.digest = state_digest(&l->state);
        l->digested_changes = l->state.changes;
        TRY(archive_measure(l->archive, &l->report.archive_bytes, err));
        share_report(l);
        st = report_save(l->shared->config.dir, &l->report, &l->shared->config.settings, err);
    }
    if (st == OK) {
        l->retry_s = 0;
        health_clear(l->shared->config.health, HEALTH_LEARNER, "write");
    }
    if (st == OK || !outlasts_failures(l))
        return st;
    note_trouble(l, "write", err);
    return OK;
}

/* The preview is worked out while the disk is waited for. */
static status start_preview(learner *l, preview_effort effort, error *err)
{
    TRY(state_settle(&l->state, err));
    state_start_preview(&l->state, effort);
    return OK;
}

/* The archive commits first, so that a snapshot never speaks of stories that cannot be found. */
static status publish(learner *l, preview_effort effort, error *err)
{
    const settings *set = &l->shared->config.settings;
    snapshot_info info = {.documents = stories_learned(l),
                          .position = l->state.totals.position,
                          .seed = set->seed,
                          .period = set->period,
                          .kind = effort == PREVIEW_QUICK ? SNAPSHOT_QUICK : SNAPSHOT_THOROUGH};
    double began_s = clock_steady_s();
    TRY(start_preview(l, effort, err));
    TRY(commit(l, err));
    const lexicon *lex = model_preview(l->state.model, effort).lexicon;
    status st = publisher_write(&l->publisher, &info, lex, began_s, err);
    if (st == OK)
        report_set_snapshot(&l->report, &info, lex);
    model_end_preview(l->state.model);
    return after_writing(l, st, err);
}

static bool is_flushed(const learner *l)
{
    return !l->publisher.is_stale &&
           (l->report.snapshot.kind == SNAPSHOT_THOROUGH || stories_learned(l) == 0);
}

static status flush(learner *l, error *err)
{
    if (is_flushed(l)) {
        TRY(commit(l, err)); /* Repeats bring no snapshot, but can be found. */
        TRY(after_writing(l, OK, err));
    } else {
        TRY(publish(l, PREVIEW_THOROUGH, err));
    }
    if (is_flushed(l))
        l->report.flushed_position = l->state.totals.position;
    shared_set_report(l->shared, &l->report);
    return OK;
}

/* Text is thinned only once a checkpoint holds what it taught. */
static status write_checkpoint(learner *l, error *err)
{
    double began_s = clock_steady_s();
    TRY(commit(l, err));
    status st = checkpoint_write(&l->state, l->shared->config.dir, &l->report.digest, err);
    if (st == OK) {
        l->digested_changes = l->state.changes;
        l->checkpoint_story = l->state.totals.story;
        l->checkpoint_s = clock_steady_s() - began_s;
        l->recovery_s = 0;
        l->report.checkpoints++;
        TRY(archive_thin(l->archive, l->checkpoint_story, err));
        archiver_note_change(l->archiver);
    }
    return after_writing(l, st, err);
}

static bool may_publish(const learner *l)
{
    return !is_catching_up(l) && !l->state.is_within_story && clock_steady_s() >= l->retry_at_s;
}

static status learn_round(learner *l, error *err)
{
    double model_tokens;
    TRY(state_learn(&l->state, &model_tokens, err));
    double now_s = clock_steady_s();
    bool serves = l->shared->config.serves;
    bool is_wanted = now_s >= publisher_due_s(&l->publisher, !serves) ||
                     (serves && publisher_is_outgrown(&l->publisher, model_tokens));
    bool is_due = is_wanted && may_publish(l) && stories_learned(l) > l->report.snapshot.documents;
    return is_due ? publish(l, PREVIEW_QUICK, err) : OK;
}

static status learn_passage(learner *l, const passage *p, task_item *item, error *err)
{
    model_stats before = model_get_stats(l->state.model);
    bool round_due;
    quarantine_suspect(l->shared->config.dir, p->story.id);
    status st = state_take(&l->state, p, item, &round_due, err);
    quarantine_suspect(NULL, 0);
    TRY(st);
    model_stats after = model_get_stats(l->state.model);
    if (after.stories > before.stories || after.tokens > before.tokens)
        publisher_note_text(&l->publisher, after.tokens - before.tokens);
    return round_due ? learn_round(l, err) : OK;
}

static status learn_task(learner *l, const ready_task *p, error *err)
{
    double began_s = clock_steady_s();
    for (uint32_t i = 0; i < p->task->count; i++)
        TRY(learn_passage(l, &p->passages[i], &p->task->items[i], err));
    archiver_note_change(l->archiver);
    l->recovery_s += clock_steady_s() - began_s;
    return OK;
}

static status load_state(learner *l, error *err)
{
    state_close(&l->state);
    dispatcher_seek(l->dispatcher, NULL, 0);
    TRY(checkpoint_recover(&l->state, &l->shared->config, l->archive, l->threads,
                           &l->report.checkpoints_damaged, err));
    l->checkpoint_story = l->state.totals.story;
    l->recovery_s = 0;
    l->digested_changes = UINT64_MAX;
    dispatcher_seek(l->dispatcher, l->archive, l->checkpoint_story);
    if (stories_learned(l) != l->report.snapshot.documents || l->archived->is_replaying)
        publisher_note_text(&l->publisher, 0);
    return after_writing(l, OK, err);
}

static status begin_replay(learner *l, error *err)
{
    TRY(state_settle(&l->state, err));
    TRY(archive_begin_replay(l->archive, err));
    TRY(commit(l, err));
    return load_state(l, err);
}

/* Before a replay, since the saved counters are what `status` shows until it ends. */
static status save_report(learner *l, error *err)
{
    return report_save(l->shared->config.dir, &l->report, &l->shared->config.settings, err);
}

static status replay_late_text(learner *l, error *err)
{
    const engine_config *config = &l->shared->config;
    if (config->warn && !config->upgrades)
        config->warn("learning the archive again in order of date, as %s",
                     l->archived->tokenizer == TOKENIZER_VERSION ? "many stories came too late to be tested"
                                                                 : "the rules for words have changed");
    if (l->state.totals.story > 0)
        TRY(save_report(l, err));
    return begin_replay(l, err);
}

static status carry_out(learner *l, const request *asked, error *err)
{
    TRY(state_settle(&l->state, err));
    TRY(save_report(l, err));
    if (asked->forgets) {
        TRY(forget_stories(l->shared, l->archiver, asked, err));
        TRY(load_state(l, err));
    } else {
        quarantine_clear(l->shared->config.dir);
        TRY(archiver_drain(l->archiver, err));
        TRY(begin_replay(l, err));
    }
    return requests_remove(l->shared->config.dir, asked->id, err);
}

/* Trouble with the notes is reported by those that need them more. */
static status take_requests(learner *l, error *err)
{
    if (clock_steady_s() < l->requests_due_s)
        return OK;
    for (request asked; requests_first(l->shared->config.dir, &asked, NULL) == OK;)
        TRY(carry_out(l, &asked, err));
    l->requests_due_s = clock_steady_s() + REQUESTS_S;
    return OK;
}

/* The archive's commit comes last, so that after a crash the rest is done again. */
static status end_replay(learner *l, error *err)
{
    TRY(write_checkpoint(l, err));
    if (l->report.trouble.code != OK)
        return OK;
    publisher_note_break(&l->publisher);
    TRY(publish(l, PREVIEW_THOROUGH, err));
    if (l->report.trouble.code != OK)
        return OK;
    TRY(archive_end_replay(l->archive, err));
    TRY(archive_compact(l->archive, err));
    return after_writing(l, OK, err);
}

static bool checkpoint_is_due(const learner *l)
{
    double recovery_max_s = l->shared->config.serves ? RECOVERY_S : UNSERVED_RECOVERY_S;
    return clock_steady_s() >= l->retry_at_s &&
           l->recovery_s >= MAX(recovery_max_s, l->checkpoint_s / CHECKPOINT_SHARE);
}

static double preview_due_s(const learner *l)
{
    return publisher_due_s(&l->publisher, l->state.totals.position < l->shared->journal_end);
}

static status tend_archive(learner *l, error *err)
{
    uint64_t mended = l->archived->dates_mended;
    if (clock_steady_s() >= archiver_due_s(l->archiver)) {
        TRY(state_settle(&l->state, err));
        TRY(archiver_step(l->archiver, err));
    }
    if (l->archived->dates_mended > mended) /* What was read ahead may have the old date. */
        dispatcher_seek(l->dispatcher, l->archive, l->state.totals.story);
    if (archiver_replay_is_due(l->archiver))
        TRY(replay_late_text(l, err));
    if (l->archived->is_replaying && l->state.totals.story >= l->archived->replayed &&
        clock_steady_s() >= l->retry_at_s)
        TRY(end_replay(l, err));
    if (!archiver_commit_is_due(l->archiver))
        return OK;
    TRY(commit(l, err));
    return l->archived->is_replaying ? save_report(l, err) : OK; /* For those that wait in another process. */
}

/* Recovery itself may succeed while the fault lasts, so only getting further shows that it is over. */
static status confirm_recovery(learner *l, error *err)
{
    const state_totals *totals = &l->state.totals;
    bool has_learned_all = totals->story == l->archived->queued && totals->position == l->shared->journal_end;
    if (!l->has_failed || (totals->story <= l->failed_story && !has_learned_all))
        return OK;
    TRY(commit(l, err));
    l->has_failed = false;
    health_clear(l->shared->config.health, HEALTH_LEARNER, "store");
    return OK;
}

/* Runs between two stories. */
static status do_chores(learner *l, error *err)
{
    uint64_t wanted = l->shared->flush_position;
    if (l->state.totals.story == l->archived->queued) /* Nothing is left to overlap with. */
        TRY(state_settle(&l->state, err));
    TRY(take_requests(l, err));
    TRY(tend_archive(l, err));
    share_report(l);
    TRY(confirm_recovery(l, err));
    if (may_publish(l) && wanted > l->report.flushed_position && wanted <= l->state.totals.position)
        TRY(flush(l, err));
    if (may_publish(l) && clock_steady_s() >= preview_due_s(l))
        TRY(publish(l, PREVIEW_QUICK, err));
    if (checkpoint_is_due(l))
        TRY(write_checkpoint(l, err));
    bool has_retried = l->report.trouble.code != OK && (!l->publisher.is_stale || is_catching_up(l)) &&
                       clock_steady_s() >= l->retry_at_s;
    return has_retried ? after_writing(l, OK, err) : OK;
}

static double idle_time_s(const learner *l)
{
    double now_s = clock_steady_s();
    double due_s = may_publish(l) ? preview_due_s(l) : INFINITY;
    if (l->retry_at_s > now_s)
        due_s = l->retry_at_s;
    return l->state.is_within_story ? INFINITY
                                    : MIN(MIN(due_s, l->requests_due_s), archiver_due_s(l->archiver)) - now_s;
}

static bool is_done(const learner *l)
{
    const shared_state *shared = l->shared;
    if (!shared->ingest_closed || l->archived->position < shared->journal_end)
        return false;
    double share_left = 1 - (double)l->state.totals.story / (double)MAX(l->archived->queued, 1);
    if (l->archived->queued > 0 && share_left * (double)shared->journal_end > PARTING_BYTES)
        return shared->hurries;
    return l->state.totals.story == l->archived->queued && l->state.totals.position == shared->journal_end &&
           !l->archived->is_replaying;
}

/* The checkpoint comes first, since it gives the digest for nothing. */
static status save_all(learner *l, error *err)
{
    if (l->state.totals.story == l->archived->queued && !is_flushed(l))
        TRY(start_preview(l, PREVIEW_THOROUGH, err));
    if (l->state.totals.story > l->checkpoint_story || l->shared->config.settings.disk_bytes)
        TRY(write_checkpoint(l, err));
    TRY(l->state.totals.story == l->archived->queued ? flush(l, err) : after_writing(l, OK, err));
    return archive_compact(l->archive, err);
}

static status learn_until_closed(learner *l, error *err)
{
    for (;;) {
        ready_task next;
        if (!l->state.is_within_story) {
            TRY(do_chores(l, err));
            if (is_done(l))
                return save_all(l, err);
        }
        TRY(dispatcher_next(l->dispatcher, &next, err));
        if (next.task)
            TRY(learn_task(l, &next, err));
        else
            dispatcher_wait(l->dispatcher, idle_time_s(l));
    }
}

static void close_stores(learner *l)
{
    if (l->dispatcher)
        dispatcher_seek(l->dispatcher, NULL, 0);
    state_close(&l->state);
    archiver_close(l->archiver);
    l->archiver = NULL;
}

static status recover(learner *l, error *err)
{
    if (!l->shared->config.skips_damage)
        TRY(checkpoint_check_stores(l->shared->config.dir, err));
    TRY(archiver_open(l->shared, &l->archiver, err));
    l->archive = archiver_archive(l->archiver);
    l->archived = archive_get_totals(l->archive);
    return load_state(l, err);
}

/* A store that has failed may be out of step with the model, so the way on is the one after a crash. */
static status start_over(learner *l, error *err)
{
    note_trouble(l, "store", err);
    l->failed_story = l->has_failed ? MAX(l->failed_story, l->state.totals.story) : l->state.totals.story;
    l->has_failed = true;
    close_stores(l);
    while (outlasts_failures(l) && clock_steady_s() < l->retry_at_s) {
        socket_wait(&(zmq_pollitem_t){.fd = l->shared->learner_wakeup}, 1, l->retry_at_s - clock_steady_s());
        wakeup_clear(l->shared->learner_wakeup);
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
        shared_fail(l->shared, &err);
    return NULL;
}

static status set_up(learner *l, void *remote_socket, error *err)
{
    TRY(dispatcher_new(l->shared, remote_socket, &l->dispatcher, err));
    TRY(publisher_open(&l->publisher, &l->shared->config, &l->report, err));
    return recover(l, err);
}

status learner_new(shared_state *shared, void *remote_socket, learner **out, error *err)
{
    learner *l = NEW(learner, 1);
    l->shared = shared;
    l->threads = pool_new(shared->config.workers);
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
    close_stores(l);
    dispatcher_free(l->dispatcher);
    pool_free(l->threads);
    free(l);
}
