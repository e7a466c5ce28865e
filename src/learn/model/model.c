#include "learn/model/model.h"

#include "base/memory.h"
#include "learn/embed/retrofit.h"
#include "learn/model/parameters.h"
#include "learn/sketch/admission.h"
#include "learn/sketch/oov_contexts.h"
#include "learn/sketch/stream_clock.h"

#include <math.h>

enum {
    TERM_BYTES = 1500, /* A term's vector, packed too, its copy in a preview or for reviews, and all its
                          smaller parts. */
    TERMS_MAX = 1 << 21,
    ROUND_TOKEN_BYTES = 32, /* At the peak of a round. */
    ROUND_TOKENS_MIN = 4096,
    ROUND_TOKENS_MAX = 2500000,
    WORKING_BYTES = 16 << 20, /* Atoms, their copy, and the matrices of a step. */
};
/* A longer step of the clock is a stretch with no text, over which nothing is forgotten. */
#define SILENCE_S (32 * DAY_S)
/* Ids from here on are for atoms that exist only in a preview, before the first round. */
static const uint64_t FIRST_PASSING_ID = 1000000000;

struct model {
    model_config config;
    pool *threads;
    uint32_t term_capacity, round_tokens_max;

    /* The state. */
    model_stats stats;
    stream_clock clock;
    int64_t opened_s; /* Stream time when the open round began. */
    /* Time with text, by which counts have yet to decay: before the open round, and within it. */
    int64_t owed_s, open_age_s;
    invitations invited;
    float crowding; /* The greatest count of a term that had to leave, decayed. Newcomers must beat it. */
    misra_gries *waiting_words, *waiting_phrases;
    oov_contexts *waiting_uses;
    parameters known;
    round_buffer open;
    uint64_t last_number; /* Not saved, as no save falls within a story. */

    /* What the last round_view points to. */
    parameters preview;
    round_buffer closed;
    uint32_t *renumbered, *moved;
    lexicon view;
    pool_loop previewing;
    bool has_preview;
    preview_effort effort;
    round_view previewed;
};

static size_t percent(const model *m, size_t share)
{
    return m->config.memory_bytes / 100 * share;
}

/* Pair counts get whatever the other parts leave. */
static size_t pair_bytes_max(const model *m)
{
    size_t others = percent(m, 9) + (size_t)m->round_tokens_max * ROUND_TOKEN_BYTES +
                    (size_t)m->known.terms.count * TERM_BYTES + WORKING_BYTES;
    return MAX(m->config.memory_bytes, others + percent(m, 10)) - others;
}

model *model_new(const model_config *config, pool *threads)
{
    model *m = NEW(model, 1);
    m->config = *config;
    m->threads = threads;
    m->term_capacity = (uint32_t)MIN(percent(m, 40) / TERM_BYTES, TERMS_MAX);
    m->round_tokens_max = (uint32_t)MIN(percent(m, 10) / ROUND_TOKEN_BYTES, ROUND_TOKENS_MAX);
    m->clock = stream_clock_new();
    m->opened_s = TIME_NONE;
    m->waiting_words = misra_gries_new(percent(m, 2));
    m->waiting_phrases = misra_gries_new(percent(m, 3));
    m->waiting_uses = oov_contexts_new(percent(m, 4));
    m->known = parameters_new();
    m->open = round_buffer_new();
    return m;
}

void model_end_preview(model *m)
{
    pool_await(m->threads, &m->previewing);
    m->has_preview = false;
    parameters_free(&m->preview);
    round_buffer_free(&m->closed);
    free(m->renumbered);
    free(m->moved);
    m->renumbered = m->moved = NULL;
}

/* A round leaves its pair counts to be merged while the next one's stories come in. */
static void await_pairs(model *m)
{
    m->stats.pairs_evicted += pairs_await(m->known.pairs, m->threads);
    m->stats.pair_bytes = pairs_bytes(m->known.pairs);
}

void model_free(model *m)
{
    if (!m)
        return;
    await_pairs(m);
    model_end_preview(m);
    misra_gries_free(m->waiting_words);
    misra_gries_free(m->waiting_phrases);
    oov_contexts_free(m->waiting_uses);
    parameters_free(&m->known);
    round_buffer_free(&m->open);
    free(m);
}

static double epoch_s(const model *m)
{
    return MAX(ceil(m->config.half_life_s / EPOCHS_PER_HALF_LIFE), 1);
}

/* How far the counts must decay before the open round's are added. */
static uint64_t epochs_owed(const model *m)
{
    return (uint64_t)((double)m->owed_s / epoch_s(m));
}

static bool round_is_due(const model *m)
{
    /* Rounds grow with the model. An OOV word or a sentence takes the memory of several tokens. */
    const chunk *text = &m->open.text;
    double size =
        text->token_count + 2.0 * m->open.oov_words.count + 2.0 * text->sentence_count + text->story_count;
    return text->token_count >= MAX(m->known.tokens * 0.35f, ROUND_TOKENS_MIN) ||
           size >= m->round_tokens_max ||
           period_of(m->config.period, m->clock.now_s) != period_of(m->config.period, m->opened_s) ||
           epochs_owed(m) >= EPOCHS_PER_HALF_LIFE;
}

static void advance_clock(model *m, int64_t time_s)
{
    int64_t before_s = m->clock.now_s;
    stream_clock_observe(&m->clock, time_s);
    if (before_s == TIME_NONE)
        m->opened_s = m->clock.now_s;
    else if (m->clock.now_s - before_s <= SILENCE_S)
        m->open_age_s += (int64_t)MIN((double)(m->clock.now_s - before_s), m->config.half_life_s);
}

bool model_add(model *m, uint64_t number, int64_t time_s, uint64_t source_hash, const tokenized_text *text)
{
    model_end_preview(m);
    advance_clock(m, time_s);
    chunk_story story = {.number = number, .time_s = time_s, .source = source_hash};
    m->stats.stories += number != m->last_number;
    m->last_number = number;
    m->stats.tokens += round_buffer_add(&m->open, &m->known.terms, story, text);
    return round_is_due(m);
}

/* The work of one round, on the model's knowledge or on a copy. */
typedef struct {
    model *model;
    parameters *k;
    round_buffer *buffered;
    uint64_t number;
    rng random;
    admission entry_rules;
    uint32_t first_new; /* Terms from here on entered in this round. */
    uint32_t *due;
    size_t due_count;
    uint64_t refused;
} round_work;

static round_work begin_round_work(model *m, parameters *k, round_buffer *d)
{
    uint64_t epochs = epochs_owed(m);
    if (epochs)
        parameters_decay(k, epochs);
    k->tokens += d->text.token_count;
    float cut = MAX(admission_cut(k->tokens), m->crowding * decay_factor(epochs));
    return (round_work){m,
                        k,
                        d,
                        m->stats.rounds + 1,
                        {hash_pair(m->config.seed, m->stats.rounds)},
                        {&k->terms, m->waiting_words, m->waiting_phrases, k != &m->known, k->tokens, cut,
                         m->term_capacity, m->threads, &m->invited},
                        .due = NULL};
}

static round_view view_of(const round_work *t, lexicon *out)
{
    *out = discourse_view(&t->k->discourse, &t->k->terms, t->k->embedding.vectors);
    out->time_s = t->model->clock.now_s;
    out->tokens = t->k->tokens;
    return (round_view){
        .number = t->number, .text = &t->buffered->text, .lexicon = out, .buffered = t->buffered};
}

static void count_text(round_work *t, const renumbering *change)
{
    parameters *k = t->k;
    model *m = t->model;
    chunk *text = &t->buffered->text;
    t->first_new = k->terms.count;
    admit_words(&t->entry_rules, t->buffered, change);
    admit_phrases(&t->entry_rules, text);
    schedule_grow(&k->schedule, k->terms.count);
    past_uses past = oov_contexts_recall(m->waiting_uses, &k->terms, t->first_new);
    windows w = windows_new(text, past, &k->terms, k->tokens, rng_next(&t->random));
    free(past.items);
    if (!t->entry_rules.trial)
        oov_contexts_add(m->waiting_uses, t->buffered, &w);
    pairs_add(k->pairs, &w, k->schedule.fresh, m->threads);
    windows_free(&w);
}

static void step_range(round_work *t, uint32_t first, uint32_t end, unsigned times)
{
    uint32_t *list = NEW(uint32_t, end - first);
    for (uint32_t term = first; term < end; term++)
        list[term - first] = term;
    while (times--) {
        rng_shuffle(&t->random, list, end - first);
        t->refused +=
            embedding_step(&t->k->embedding, &t->k->terms, t->k->pairs, list, end - first, t->model->threads);
    }
    free(list);
}

static void place_newcomers(round_work *t)
{
    parameters *k = t->k;
    embedding_grow(&k->embedding, &k->terms, k->pairs, t->model->config.seed, t->model->threads);
    /* Among settled words a newcomer needs one step more than its due. Among other newcomers, several. */
    step_range(t, t->first_new, k->terms.count, k->terms.count > 2 * t->first_new ? 4 : 1);
}

static void step_due(round_work *t)
{
    parameters *k = t->k;
    float renewed = (float)(t->buffered->text.token_count / MAX(k->tokens, 1));
    t->due = NEW(uint32_t, k->terms.count);
    t->due_count = schedule_take(&k->schedule, pairs_totals(k->pairs), renewed, t->due);
    rng_shuffle(&t->random, t->due, t->due_count);
    t->refused += embedding_step(&k->embedding, &k->terms, k->pairs, t->due, t->due_count, t->model->threads);
}

static discourse_input input_of(round_work *t)
{
    return (discourse_input){&t->k->terms, t->k->embedding.vectors, &t->random, t->model->threads};
}

static round_view end_round_work(round_work *t)
{
    t->model->moved = t->due; /* It lives as long as the view. */
    return view_of(t, &t->model->view);
}

static void decay_the_waiting(model *m, rng *random)
{
    uint64_t epochs = epochs_owed(m);
    if (epochs == 0)
        return;
    misra_gries_decay(m->waiting_words, decay_factor(epochs), rng_next(random));
    misra_gries_decay(m->waiting_phrases, decay_factor(epochs), rng_next(random));
    oov_contexts_decay(m->waiting_uses, decay_factor(epochs), rng_next(random));
    m->crowding *= decay_factor(epochs);
    m->owed_s -= (int64_t)((double)epochs * epoch_s(m));
}

/* Returns whether any term left. */
static bool evict_terms(model *m, const admission *entry_rules, renumbering *change)
{
    float highest;
    m->renumbered = NEW(uint32_t, m->known.terms.count);
    if (!choose_leavers(entry_rules, &m->closed, m->renumbered, change, &highest)) {
        free(m->renumbered);
        m->renumbered = NULL;
        return false;
    }
    parameters_renumber(&m->known, change, m->threads);
    oov_contexts_renumber(m->waiting_uses, change);
    m->crowding = highest;
    m->stats.terms_evicted += change->old_count - change->new_count;
    return true;
}

round_view model_learn(model *m)
{
    model_end_preview(m);
    await_pairs(m);
    m->closed = m->open;
    m->open = round_buffer_new();
    round_work t = begin_round_work(m, &m->known, &m->closed);
    decay_the_waiting(m, &t.random);
    renumbering change = {0};
    bool renumbered = evict_terms(m, &t.entry_rules, &change);
    count_text(&t, renumbered ? &change : NULL);
    place_newcomers(&t);
    step_due(&t);
    pairs_settle(m->known.pairs, pair_bytes_max(m), m->threads);
    m->stats.atoms_retired += discourse_learn(&m->known.discourse, input_of(&t), t.due, t.due_count);
    m->stats.terms_admitted += m->known.terms.count - t.first_new;
    m->stats.steps_refused += t.refused;

    m->stats.rounds++;
    m->opened_s = m->clock.now_s;
    m->owed_s += m->open_age_s;
    m->open_age_s = 0;
    round_view view = end_round_work(&t);
    view.renumbered = m->renumbered;
    view.moved = t.due;
    view.moved_count = t.due_count;
    return view;
}

void model_admit(model *m, span spelling)
{
    pool_await(m->threads, &m->previewing);
    m->has_preview = false;
    invitations_add(&m->invited, spelling);
}

static round_view end_preview(round_work *t)
{
    dictionary_offset_ids(&t->k->discourse.dictionary, t->model->config.atom_id_offset);
    return end_round_work(t);
}

static round_view update_preview(model *m, preview_effort effort)
{
    parameters *k = &m->preview;
    round_work t = begin_round_work(m, k, &m->open);
    count_text(&t, NULL);
    place_newcomers(&t);
    bool has_atoms = k->discourse.dictionary.count > 0;
    if (effort == PREVIEW_QUICK && has_atoms) {
        step_due(&t);
        retrofit(k->embedding.vectors, &k->terms, k->discourse.centre, m->threads);
        discourse_recode(&k->discourse, input_of(&t), t.due, t.due_count);
        return end_preview(&t);
    }
    if (!has_atoms) {
        /* The same text always gives the same atoms, so ids made from its length mean one thing for ever. */
        k->discourse.dictionary.next_id = FIRST_PASSING_ID + m->stats.tokens * ATOMS_MAX;
        step_due(&t);
        discourse_learn(&k->discourse, input_of(&t), t.due, t.due_count);
    }
    /* A small model can afford more. */
    step_range(&t, 0, k->terms.count, CLAMP(40000 / (k->terms.count + 1), 1, 3));
    retrofit(k->embedding.vectors, &k->terms, k->discourse.centre, m->threads);
    discourse_polish(&k->discourse, input_of(&t));
    return end_preview(&t);
}

static void run_preview(void *context, size_t index, unsigned thread)
{
    (void)index, (void)thread;
    model *m = context;
    m->previewed = update_preview(m, m->effort);
}

void model_start_preview(model *m, preview_effort effort)
{
    if (m->has_preview && m->effort == effort)
        return;
    model_end_preview(m);
    await_pairs(m);
    m->preview = parameters_copy(&m->known);
    m->has_preview = true;
    m->effort = effort;
    m->previewing = (pool_loop){run_preview, m, .count = 1};
    pool_start(m->threads, &m->previewing);
}

round_view model_preview(model *m, preview_effort effort)
{
    model_start_preview(m, effort);
    pool_await(m->threads, &m->previewing);
    return m->previewed;
}

model_stats model_get_stats(const model *m)
{
    model_stats stats = m->stats;
    stats.terms = m->known.terms.count;
    stats.time_s = m->clock.now_s;
    return stats;
}

#define EACH_TOTAL(DO)                                                                             \
    DO(stories), DO(tokens), DO(rounds), DO(terms_admitted), DO(terms_evicted), DO(pairs_evicted), \
        DO(steps_refused), DO(atoms_retired)

void model_save(model *m, sink *s)
{
    await_pairs(m);
#define PUT(total) put_u64(s, m->stats.total)
    EACH_TOTAL(PUT);
    stream_clock_save(&m->clock, s);
    put_i64(s, m->opened_s);
    put_i64(s, m->owed_s);
    put_i64(s, m->open_age_s);
    PUT_ARRAY(s, m->invited.keys, INVITATIONS);
    put_f32(s, m->crowding);
    misra_gries_save(m->waiting_words, s);
    misra_gries_save(m->waiting_phrases, s);
    parameters_save(&m->known, s);
    oov_contexts_save(m->waiting_uses, s);
    round_buffer_save(&m->open, s);
}

model *model_load(const model_config *config, pool *threads, source *s)
{
    model *m = model_new(config, threads);
#define GET(total) m->stats.total = get_u64(s)
    EACH_TOTAL(GET);
    m->clock = stream_clock_load(s);
    m->opened_s = get_i64(s);
    m->owed_s = get_i64(s);
    m->open_age_s = get_i64(s);
    GET_ARRAY(s, m->invited.keys, INVITATIONS);
    m->crowding = get_f32(s);
    source_require(s, (m->opened_s == TIME_NONE || time_is_possible(m->opened_s)) &&
                          MIN(m->owed_s, m->open_age_s) >= 0 &&
                          MAX(m->owed_s, m->open_age_s) <= TIME_MAX - TIME_MIN);
    misra_gries_load(m->waiting_words, s);
    misra_gries_load(m->waiting_phrases, s);
    parameters_load(&m->known, s);
    oov_contexts_load(m->waiting_uses, m->known.terms.count, s);
    round_buffer_load(&m->open, m->known.terms.count, s);
    if (!s->failed)
        return m;
    model_free(m);
    return NULL;
}
