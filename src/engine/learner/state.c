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
    interpreter_save(s->interpreter, out); /* It depends on the senses that are stored and watched. */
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
        interpreter_load(s->interpreter, model_get_stats(s->model).terms, in);
    return source_require(in, in->left_bytes == 0) ? OK
                                                   : fail(err, ERR_CORRUPT, "its contents make no sense");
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
                 .threads = threads};
    TRY(interpreter_open(config, s->indexer, s->totals.generation, threads, &s->interpreter, err));
    if (saved)
        TRY(load(s, &for_model, threads, saved, err));
    else
        s->model = model_new(&for_model, threads);
    return indexer_seek(s->indexer, s->totals.generation, s->totals.story, err);
}

void state_close(state *s)
{
    interpreter_close(s->interpreter);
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
        TRY(indexer_add_text(s->indexer, story.time_s, &item->words, p->title_at, p->text_at, err));
    }
    s->is_within_story = !p->ends_story;
    if (s->is_within_story)
        return OK;
    s->totals.story = story.number;
    return indexer_end_story(s->indexer, story, copied, err);
}

/* A round's new terms are invited only after the next, so it makes no difference when they were found. */
status state_learn(state *s, double *model_tokens, error *err)
{
    round_view round = model_learn(s->model);
    *model_tokens = round.lexicon->tokens;
    TRY(state_settle(s, err));
    interpreter_invite(s->interpreter, s->model);
    return interpreter_start(s->interpreter, &round, s->archived->is_replaying, err);
}

status state_settle(state *s, error *err)
{
    return interpreter_await(s->interpreter, err);
}

void state_start_preview(state *s, preview_effort effort)
{
    interpreter_shrink(s->interpreter);
    model_start_preview(s->model, effort);
}
