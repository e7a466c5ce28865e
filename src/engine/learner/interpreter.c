#include "engine/learner/interpreter.h"

#include "base/budget.h"
#include "base/scan.h"
#include "meaning/inventory/tracker.h"

enum { TRACK_SENSES, DETECT_TERMS, PARTS }; /* The longer comes first. */

struct interpreter {
    corpus *corpus;
    pool *threads;
    tracker *tracker;
    event_log *event_log;
    buffer new_terms; /* Those of the last round, each followed by a space. */
    interpreter_stats stats;

    /* The round in hand. */
    pool_loop loop;
    frozen_round round;
    bool is_replay;
    corpus *detector_corpus;
    const sense_changes *changes;
    error part_outcomes[PARTS], outcome;
};

static void update_stats(interpreter *in)
{
    in->stats =
        (interpreter_stats){event_log_get_stats(in->event_log), tracker_terms_not_screened(in->tracker)};
}

status interpreter_open(const engine_config *config, corpus *stories, uint64_t generation, pool *threads,
                        interpreter **out, error *err)
{
    size_t memory_bytes = config->settings.memory_bytes;
    event_log_config for_event_log = {.dir = config->dir,
                                      .memory_bytes = budget_bytes(memory_bytes, SHARE_DRIFT),
                                      .corpus = stories,
                                      .generation = generation,
                                      .alerts = config->alerts};
    interpreter *in = NEW(interpreter, 1);
    in->corpus = stories;
    in->threads = threads;
    status st = tracker_open(config->dir, stories, threads, budget_bytes(memory_bytes, SHARE_SENSES),
                             &in->tracker, err);
    if (st == OK)
        st = event_log_open(&for_event_log, &in->event_log, err);
    if (st == OK)
        update_stats(in);
    else
        interpreter_close(in);
    *out = st == OK ? in : NULL;
    return st;
}

void interpreter_close(interpreter *in)
{
    if (!in)
        return;
    pool_await(in->threads, &in->loop);
    event_log_close(in->event_log);
    tracker_close(in->tracker);
    frozen_round_free(&in->round);
    buffer_free(&in->new_terms);
    free(in);
}

void interpreter_take(interpreter *in, model *m)
{
    model_freeze(m, &in->round);
    for (span terms = buffer_span(&in->new_terms); terms.size;)
        model_admit(m, span_split(&terms, ' '));
    buffer_truncate(&in->new_terms, 0);
    tracker_screen(in->tracker, &in->round.view);
}

static void run_part(void *context, size_t part, unsigned thread)
{
    (void)thread;
    interpreter *in = context;
    error *err = &in->part_outcomes[part];
    err->code = part == TRACK_SENSES
                    ? tracker_review(in->tracker, &in->round.view, &in->changes, err)
                    : event_log_detect(in->event_log, &in->round.view, in->detector_corpus, err);
}

static void note_new_terms(interpreter *in)
{
    const findings *found = event_log_findings(in->event_log);
    for (size_t k = 0; k < found->count; k++) {
        const finding *f = &found->items[k];
        if (f->is_alert && !f->is_only_watched && f->cause == CAUSE_NEW_TERM)
            buffer_printf(&in->new_terms, "%s ", f->term.data);
    }
}

static status interpret(interpreter *in, error *err)
{
    TRY(corpus_clone(in->corpus, &in->detector_corpus, err));
    pool_run(in->threads, PARTS, run_part, in);
    corpus_close(in->detector_corpus);
    for (size_t part = 0; part < PARTS; part++)
        TRY(error_pass_on(&in->part_outcomes[part], err));
    TRY(event_log_record(in->event_log, &in->round.view, in->changes, in->is_replay, err));
    note_new_terms(in);
    return OK;
}

static void run_round(void *context, size_t index, unsigned thread)
{
    (void)index, (void)thread;
    interpreter *in = context;
    in->outcome.code = interpret(in, &in->outcome);
    frozen_round_drop_text(&in->round);
}

void interpreter_start(interpreter *in, bool is_replay)
{
    in->is_replay = is_replay;
    in->loop = (pool_loop){run_round, in, .count = 1};
    pool_start(in->threads, &in->loop);
}

status interpreter_await(interpreter *in, error *err)
{
    pool_await(in->threads, &in->loop);
    TRY(error_pass_on(&in->outcome, err));
    update_stats(in);
    return OK;
}

interpreter_stats interpreter_get_stats(const interpreter *in)
{
    return in->stats;
}

void interpreter_shrink(interpreter *in)
{
    frozen_round_free(&in->round);
}

void interpreter_save(const interpreter *in, sink *s)
{
    put_span(s, buffer_span(&in->new_terms));
    event_log_save(in->event_log, s);
    tracker_save(in->tracker, s);
}

void interpreter_load(interpreter *in, uint32_t term_count, source *s)
{
    size_t size = get_count(s, 1);
    get_bytes(s, buffer_extend(&in->new_terms, size), size);
    if (!s->failed)
        event_log_load(in->event_log, s);
    if (!s->failed)
        tracker_load(in->tracker, term_count, s);
    update_stats(in);
}
