#include "engine/learner/state.h"

#include "base/budget.h"
#include "input/text/caseless.h"
#include "keep/store/sealed.h"

enum { ATOM_IDS_PER_GENERATION = 1000000 };

static void put_totals(sink *out, const state_totals *t)
{
    put_u64(out, t->generation);
    put_u64(out, t->story);
    put_u64(out, t->position);
    put_u64(out, t->reprints);
    put_u64(out, t->other_language);
    put_u64(out, t->set_aside);
}

static void get_totals(source *in, state_totals *t)
{
    t->generation = get_u64(in);
    t->story = get_u64(in);
    t->position = get_u64(in);
    t->reprints = get_u64(in);
    t->other_language = get_u64(in);
    t->set_aside = get_u64(in);
}

static void put_digested(const void *context, sink *out)
{
    const state *s = context;
    model_save(s->model, out);
    repeats_save(s->repeats, out);
}

uint64_t state_save(const state *s, sink *out)
{
    put_totals(out, &s->totals);
    uint64_t digest = sealed_hash(put_digested, s, out);
    event_log_save(s->event_log, out); /* These two depend on the senses that are stored and watched. */
    tracker_save(s->tracker, out);
    return digest;
}

uint64_t state_digest(const state *s)
{
    return sealed_hash(put_digested, s, NULL);
}

static status load(state *s, const model_config *config, pool *threads, source *in, error *err)
{
    get_totals(in, &s->totals);
    s->model = model_load(config, threads, in);
    if (!in->failed)
        repeats_load(s->repeats, in);
    if (!in->failed)
        event_log_load(s->event_log, in);
    if (!in->failed)
        tracker_load(s->tracker, model_get_stats(s->model).terms, in);
    return source_require(in, in->left_bytes == 0) ? OK
                                                   : fail(err, ERR_CORRUPT, "its contents make no sense");
}

static void index_round(void *context, size_t index, unsigned thread)
{
    (void)index, (void)thread;
    state *s = context;
    s->side.outcome.code = indexer_flush(s->indexer, &s->side.outcome);
}

static void detect_in_round(void *context, size_t index, unsigned thread)
{
    (void)index, (void)thread;
    state *s = context;
    s->side.outcome.code = event_log_detect(s->event_log, &s->side.round, s->side.stories, &s->side.outcome);
    corpus_close(s->side.stories);
}

static status await_side_work(state *s, error *err)
{
    pool_await(s->threads, &s->side.loop);
    const error *outcome = &s->side.outcome;
    return outcome->code == OK ? OK : fail(err, outcome->code, "%s", outcome->message);
}

status state_open(state *s, const engine_config *config, archive *a, pool *threads, source *saved, error *err)
{
    const settings *set = &config->settings;
    model_config for_model = {.memory_bytes = budget_bytes(set->memory_bytes, SHARE_MODEL),
                              .half_life_s = set->half_life_days * DAY_S,
                              .period = set->period,
                              .seed = set->seed,
                              .atom_id_offset = archive_get_totals(a)->generation * ATOM_IDS_PER_GENERATION};
    *s = (state){.repeats = repeats_new(budget_bytes(set->memory_bytes, SHARE_REPEATS)),
                 .totals.generation = archive_get_totals(a)->generation,
                 .archived = archive_get_totals(a),
                 .indexer = archive_indexer(a),
                 .corpus = indexer_corpus(archive_indexer(a))};
    TRY(tracker_open(config->dir, s->corpus, threads, budget_bytes(set->memory_bytes, SHARE_SENSES),
                     &s->tracker, err));
    event_log_config for_event_log = {.dir = config->dir,
                                      .memory_bytes = budget_bytes(set->memory_bytes, SHARE_DRIFT),
                                      .corpus = s->corpus,
                                      .generation = s->totals.generation,
                                      .alerts = config->alerts};
    TRY(event_log_open(&for_event_log, &s->event_log, err));
    if (saved)
        TRY(load(s, &for_model, threads, saved, err));
    else
        s->model = model_new(&for_model, threads);
    s->threads = threads;
    return indexer_seek(s->indexer, s->totals.generation, s->totals.story, err);
}

void state_close(state *s)
{
    event_log_close(s->event_log);
    tracker_close(s->tracker);
    repeats_free(s->repeats);
    model_free(s->model);
    *s = (state){0};
}

/* Sets *copied to the story that the passage repeats, if it does. A long story is never judged by one part.
 */
static void learn_passage(state *s, const passage *p, task_item *item, uint64_t *copied, bool *round_due)
{
    *copied = p->copied;
    s->totals.reprints += p->copied && p->ends_story;
    if (!p->copied && passage_is_whole(p)) {
        repeat_verdict verdict = repeats_admit(s->repeats, &item->doc, &item->words, p->story.number);
        *copied = verdict.kind == REPEAT_COPY ? verdict.story : 0;
    }
    s->changes += !p->copied;
    if (!*copied)
        *round_due = model_add(s->model, p->story.number, p->story.time_s, caseless_hash(item->doc.source),
                               &item->words);
}

status state_take(state *s, const passage *p, task_item *item, bool *round_due, error *err)
{
    story_info story = p->story;
    uint64_t copied = 0;
    *round_due = false;
    s->totals.set_aside += p->is_set_aside;
    if (story.id && !item->kept && passage_is_whole(p)) {
        s->totals.other_language++;
        story.id = 0;
    } else if (story.id && item->kept) {
        learn_passage(s, p, item, &copied, round_due);
        TRY(indexer_add_text(s->indexer, &item->words, p->title_at, p->text_at, err));
    }
    s->is_within_story = !p->ends_story;
    if (s->is_within_story)
        return OK;
    s->totals.story = story.number;
    return indexer_end_story(s->indexer, story, copied, err);
}

static void admit_new_terms(state *s)
{
    const findings *found = event_log_findings(s->event_log);
    for (size_t k = 0; k < found->count; k++) {
        const finding *f = &found->items[k];
        if (f->is_alert && !f->is_only_watched && f->cause == CAUSE_NEW_TERM)
            model_admit(s->model, buffer_span(&f->term));
    }
}

/* The index is written while the model learns. Then new terms are sought while the senses are reviewed. */
status state_learn(state *s, const lexicon **out, error *err)
{
    pool_start(s->threads, &s->side.loop, 1, index_round, s);
    round_view round = s->side.round = model_learn(s->model);
    *out = round.lexicon;
    TRY(await_side_work(s, err));

    const sense_changes *changes;
    TRY(corpus_clone(s->corpus, &s->side.stories, err));
    pool_start(s->threads, &s->side.loop, 1, detect_in_round, s);
    status tracked = tracker_round(s->tracker, &round, &changes, err);
    TRY(await_side_work(s, err));
    TRY(tracked);
    TRY(event_log_record(s->event_log, &round, changes, s->archived->is_replaying, err));
    admit_new_terms(s);
    return OK;
}
