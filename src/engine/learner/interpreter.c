#include "engine/learner/interpreter.h"

#include "base/budget.h"
#include "base/scan.h"
#include "meaning/inventory/tracker.h"

/* A round is taken, and then interpreted, in parts that run side by side. The longest come first. */
enum { TAKE_BURSTS, TAKE_INDEX, TAKE_SHIFTS, TAKE_LEXICON, TAKING_PARTS };
enum { REVIEW_SENSES, DETECT_TERMS, INTERPRETING_PARTS };
enum { PARTS_MAX = MAX((int)TAKING_PARTS, (int)INTERPRETING_PARTS) };

struct interpreter {
    indexer *indexer;
    pool *threads;
    tracker *tracker;
    event_log *event_log;
    buffer new_terms; /* Those of the last round, each followed by a space. */
    interpreter_stats stats;

    /* The round in hand. */
    pool_loop loop;
    const round_view *round; /* Only while it is taken. */
    bool is_replay;
    lexicon lex;
    uint64_t lex_round; /* That of which `lex` is a copy, or 0. */
    corpus *detector_corpus;
    const sense_changes *changes;
    error part_outcomes[PARTS_MAX], outcome;
};

static void update_stats(interpreter *in)
{
    in->stats =
        (interpreter_stats){event_log_get_stats(in->event_log), tracker_terms_not_screened(in->tracker)};
}

status interpreter_open(const engine_config *config, indexer *ix, uint64_t generation, pool *threads,
                        interpreter **out, error *err)
{
    corpus *stories = indexer_corpus(ix);
    size_t memory_bytes = config->settings.memory_bytes;
    event_log_config for_event_log = {.dir = config->dir,
                                      .memory_bytes = budget_bytes(memory_bytes, SHARE_DRIFT),
                                      .corpus = stories,
                                      .generation = generation,
                                      .alerts = config->alerts};
    interpreter *in = NEW(interpreter, 1);
    in->indexer = ix;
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
    lexicon_free_copy(&in->lex);
    buffer_free(&in->new_terms);
    free(in);
}

static status run_parts(interpreter *in, size_t count, pool_task *run_part, error *err)
{
    pool_run(in->threads, count, run_part, in);
    for (size_t part = 0; part < count; part++)
        TRY(error_pass_on(&in->part_outcomes[part], err));
    return OK;
}

static void copy_lexicon(interpreter *in, const round_view *round)
{
    bool follows = in->lex_round > 0 && in->lex_round + 1 == round->number && !round->renumbered;
    lexicon_copy(&in->lex, round->lexicon, follows ? round->moved : NULL, round->moved_count);
    in->lex_round = round->number;
}

static void take_part(void *context, size_t part, unsigned thread)
{
    (void)thread;
    interpreter *in = context;
    error *err = &in->part_outcomes[part];
    if (part == TAKE_BURSTS)
        err->code = event_log_take(in->event_log, in->round, in->is_replay, err);
    else if (part == TAKE_INDEX)
        err->code = indexer_flush(in->indexer, err);
    else if (part == TAKE_SHIFTS)
        tracker_screen(in->tracker, in->round);
    else
        copy_lexicon(in, in->round);
}

static void interpret_part(void *context, size_t part, unsigned thread)
{
    (void)thread;
    interpreter *in = context;
    error *err = &in->part_outcomes[part];
    err->code = part == REVIEW_SENSES ? tracker_review(in->tracker, &in->lex, &in->changes, err)
                                      : event_log_detect(in->event_log, in->detector_corpus, err);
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
    TRY(corpus_clone(indexer_corpus(in->indexer), &in->detector_corpus, err));
    status st = run_parts(in, INTERPRETING_PARTS, interpret_part, err);
    corpus_close(in->detector_corpus);
    TRY(st);
    TRY(event_log_record(in->event_log, in->changes, err));
    note_new_terms(in);
    return OK;
}

static void run_round(void *context, size_t index, unsigned thread)
{
    (void)index, (void)thread;
    interpreter *in = context;
    in->outcome.code = interpret(in, &in->outcome);
}

status interpreter_start(interpreter *in, const round_view *round, bool is_replay, error *err)
{
    in->round = round;
    in->is_replay = is_replay;
    TRY(run_parts(in, TAKING_PARTS, take_part, err));
    in->loop = (pool_loop){run_round, in, .count = 1};
    pool_start(in->threads, &in->loop);
    return OK;
}

status interpreter_await(interpreter *in, error *err)
{
    pool_await(in->threads, &in->loop);
    TRY(error_pass_on(&in->outcome, err));
    update_stats(in);
    return OK;
}

void interpreter_invite(interpreter *in, model *m)
{
    for (span terms = buffer_span(&in->new_terms); terms.size;)
        model_admit(m, span_split(&terms, ' '));
    buffer_truncate(&in->new_terms, 0);
}

interpreter_stats interpreter_get_stats(const interpreter *in)
{
    return in->stats;
}

void interpreter_shrink(interpreter *in)
{
    lexicon_free_copy(&in->lex);
    in->lex_round = 0;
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
