#include "meaning/inventory/tracker.h"

#include "base/memory.h"
#include "keep/store/notes.h"
#include "meaning/inventory/evidence.h"
#include "meaning/inventory/inventory.h"
#include "meaning/inventory/share_events.h"
#include "meaning/senses/ambiguity.h"
#include "meaning/senses/reconcile.h"
#include "meaning/senses/shift_screen.h"
#include "meaning/senses/wsi.h"

#include <math.h>

/* The budget, in reviews. What a round leaves unspent is kept, up to a limit. */
static const double UPKEEP_PER_TOKEN = 1 / 250e3, SHIFTS_PER_TOKEN = 1 / 500e3, SHIFTS_PER_DAY = 1 / 8.0;
static const double SHIFTS_SAVED_MAX = 12;
enum { ATTENDED_MAX = 200 }; /* In a round. Those that have waited longest go first. */

enum { ADMITTED_USES_MIN = 100, UPKEEP_GROWTH = 2, UPKEEP_DAYS = 365 };
/* An attended word gets a look when its stories have grown by a part, or monthly, and a review when they have
 * grown by more, or when many recent uses fit no sense. */
enum { LOOK_STORIES_MIN = 4, LOOK_DAYS = 28, STRAY_DAYS = 60, STRAYS_MIN = 5 };
static const double LOOK_GROWTH = 0.05, REVIEW_GROWTH = 0.2, STRAY_SHARE = 0.15;

struct tracker {
    char *dir;
    corpus *corpus;
    pool *threads;
    inventory *store;
    shift_screen *screen;
    double upkeep_credit, shift_credit;
    int64_t time_s; /* Of the last round. */

    /* Of the round in hand. */
    uint64_t first_story, last_story;
    bool ends_as_before; /* In one long story, which has had its reviews and its record. */
    size_t upkeep;
    ranking picked;
    sense_changes changes;
};

status tracker_open(const char *dir, corpus *c, pool *threads, size_t memory_bytes, tracker **out, error *err)
{
    inventory *store;
    *out = NULL;
    TRY(inventory_open(dir, DATABASE_WRITE, &store, err));
    *out = NEW(tracker, 1);
    **out = (tracker){memory_printf("%s", dir),
                      c,
                      threads,
                      store,
                      shift_screen_new(memory_bytes),
                      .shift_credit = SHIFTS_SAVED_MAX,
                      .time_s = TIME_NONE};
    return OK;
}

void tracker_close(tracker *t)
{
    if (!t)
        return;
    sense_changes_free(&t->changes);
    free(t->picked.items);
    shift_screen_free(t->screen);
    inventory_close(t->store);
    free(t->dir);
    free(t);
}

uint32_t tracker_terms_not_screened(const tracker *t)
{
    return shift_screen_left_out(t->screen);
}

void tracker_save(const tracker *t, sink *s)
{
    put_f64(s, t->upkeep_credit);
    put_f64(s, t->shift_credit);
    put_i64(s, t->time_s);
    shift_screen_save(t->screen, s);
}

void tracker_load(tracker *t, uint32_t term_count, source *s)
{
    t->upkeep_credit = get_f64(s);
    t->shift_credit = get_f64(s);
    t->time_s = get_i64(s);
    source_require(s, t->upkeep_credit >= 0 && t->upkeep_credit < 1 && t->shift_credit >= 0 &&
                          t->shift_credit <= SHIFTS_SAVED_MAX &&
                          (t->time_s == TIME_NONE || time_is_possible(t->time_s)));
    shift_screen_load(t->screen, term_count, s);
}

typedef enum { WORK_NONE, WORK_TELL, WORK_LOOK, WORK_REVIEW } work_kind;

typedef struct {
    char *word;
    lexeme_status state;
    bool is_attended;
    bool is_on_trial; /* It is stored only if it turns out to have changed. */
    work_kind work;
    lexeme *lexeme; /* To be stored. */
    sense_changes changes;
    corpus *corpus; /* That of the thread which does it. */
    error outcome;
} job;

/* One round's work. */
typedef struct {
    tracker *tracker;
    const lexicon *lex;
    background text;
    job *jobs; /* For the stored words, then for others. */
    size_t count, capacity, stored_count;
    size_t upkeep;  /* Reviews left. */
    corpus **views; /* For each of the pool's threads. */
} review_queue;

static job *add_job(review_queue *a, span word, const lexeme_status *state)
{
    RESERVE(a->jobs, a->capacity, a->count + 1);
    a->jobs[a->count] = (job){memory_printf("%.*s", SPAN_ARGS(word)), *state, state->is_pinned,
                              .work = state->has_news ? WORK_TELL : WORK_NONE};
    return &a->jobs[a->count++];
}

static status take_stored(void *context, span word, const lexeme_status *state, error *err)
{
    (void)err;
    review_queue *a = context;
    add_job(a, word, state);
    a->stored_count++;
    return OK;
}

static int by_word(const void *word, const void *item)
{
    span a = *(const span *)word, b = span_of(((const job *)item)->word);
    int order = memcmp(a.data, b.data, MIN(a.size, b.size));
    return order ? order : COMPARE(a.size, b.size);
}

static job *find_job(const review_queue *a, span word)
{
    job *found = a->stored_count ? bsearch(&word, a->jobs, a->stored_count, sizeof *a->jobs, by_word) : NULL;
    for (size_t i = a->stored_count; !found && i < a->count; i++)
        found = span_equal(word, span_of(a->jobs[i].word)) ? &a->jobs[i] : NULL;
    return found;
}

static job *job_for(review_queue *a, span word)
{
    job *found = find_job(a, word);
    return found ? found : add_job(a, word, &(lexeme_status){.examined_s = TIME_NONE});
}

static float uses_of(const review_queue *a, const job *j)
{
    uint32_t term = lexicon_find(a->lex, span_of(j->word));
    return term == TERM_NONE ? 0 : a->lex->counts[term];
}

static int64_t days_unexamined(const review_queue *a, const job *j)
{
    if (a->lex->time_s == TIME_NONE)
        return 0;
    return j->state.examined_s == TIME_NONE ? INT32_MAX : (a->lex->time_s - j->state.examined_s) / DAY_S;
}

static status attend_watched(review_queue *a, error *err)
{
    note_list watched;
    status st = notes_read(a->tracker->dir, NOTE_WATCH, &watched, err);
    for (size_t i = 0; i < watched.count; i++) {
        span word = span_of(watched.items[i].key);
        job *stored =
            a->stored_count ? bsearch(&word, a->jobs, a->stored_count, sizeof *a->jobs, by_word) : NULL;
        if (stored)
            stored->is_attended = true;
        else if (lexicon_find(a->lex, word) != TERM_NONE)
            add_job(a, word, &(lexeme_status){.examined_s = TIME_NONE})->is_attended = true;
    }
    note_list_free(&watched);
    return st;
}

static work_kind work_for(const review_queue *a, const job *j, uint64_t stories)
{
    const lexeme_status *s = &j->state;
    if (!s->revision)
        return stories >= STORIES_ENOUGH ? WORK_REVIEW : WORK_NONE;
    double growth = (double)stories - (double)s->reviewed_stories;
    if (growth >= fmax(REVIEW_GROWTH * (double)s->reviewed_stories, STORIES_ENOUGH))
        return WORK_REVIEW;
    uint64_t wanted = MAX((uint64_t)(LOOK_GROWTH * (double)stories), LOOK_STORIES_MIN);
    bool is_due = stories >= s->examined_stories + wanted || days_unexamined(a, j) >= LOOK_DAYS;
    return is_due && a->lex->time_s != TIME_NONE ? WORK_LOOK : j->work;
}

static status plan_attended(review_queue *a, error *err)
{
    story_filter in_round = ALL_STORIES;
    in_round.after = a->tracker->first_story - 1;
    ranked *order = NEW(ranked, a->count);
    span *words = NEW(span, a->count);
    uint64_t *uses = NEW(uint64_t, a->count);
    size_t count = 0;
    for (uint32_t i = 0; i < a->count; i++)
        if (a->jobs[i].is_attended)
            order[count++] = (ranked){i, (float)days_unexamined(a, &a->jobs[i])};
    ranked_sort(order, count);
    for (size_t i = 0; i < count; i++)
        words[i] = span_of(a->jobs[order[i].id].word);
    status st = count ? corpus_count(a->tracker->corpus, words, count, &in_round, uses, err) : OK;
    for (size_t i = 0, planned = 0; st == OK && i < count && planned < ATTENDED_MAX; i++) {
        job *j = &a->jobs[order[i].id];
        if (!uses[i] && (!j->state.revision || days_unexamined(a, j) < LOOK_DAYS))
            continue;
        use_sample counted;
        st = use_sample_draw(a->tracker->corpus, words[i], &ALL_STORIES, 0, 0, &counted, err);
        j->work = work_for(a, j, counted.totals.stories);
        planned += j->work >= WORK_LOOK;
        use_sample_free(&counted);
    }
    free(uses);
    free(words);
    free(order);
    return st;
}

static void plan_shifting(review_queue *a, const ranking *picked)
{
    for (size_t i = 0; i < picked->count; i++) {
        job *j = job_for(a, lexicon_spelling(a->lex, picked->items[i].id));
        j->is_on_trial = !j->state.revision && !j->is_attended;
        j->work = WORK_REVIEW;
    }
}

/* The most outgrown first. */
static void plan_upkeep(review_queue *a)
{
    ranking due = {NEW(ranked, a->upkeep), a->upkeep, 0};
    for (uint32_t i = 0; i < a->stored_count; i++) {
        const job *j = &a->jobs[i];
        float growth = uses_of(a, j) / (float)(j->state.reviewed_uses + 1) / UPKEEP_GROWTH;
        float need = fmaxf(growth, (float)days_unexamined(a, j) / UPKEEP_DAYS / UPKEEP_GROWTH);
        if (j->work != WORK_REVIEW && !j->is_attended && need >= 1)
            ranking_offer(&due, i, need);
    }
    for (size_t i = 0; i < due.count; i++)
        a->jobs[due.items[i].id].work = WORK_REVIEW;
    a->upkeep -= due.count;
    free(due.items);
}

/* Names wait to be asked for. */
static void plan_admissions(review_queue *a)
{
    ranking best = {NEW(ranked, a->upkeep), a->upkeep, 0};
    for (uint32_t term = 0; a->upkeep && term < a->lex->term_count; term++) {
        if (a->lex->counts[term] < MAX(ADMITTED_USES_MIN, 2 * a->lex->capitals[term]))
            continue;
        float merit = ambiguity_of(&a->text, term) * logf(a->lex->counts[term]);
        if (merit > 0 && !find_job(a, lexicon_spelling(a->lex, term)))
            ranking_offer(&best, term, merit);
    }
    for (size_t i = 0; i < best.count; i++)
        job_for(a, lexicon_spelling(a->lex, best.items[i].id))->work = WORK_REVIEW;
    free(best.items);
}

/* A word on trial that has one sense has not changed, and is left without a lexeme. */
static void review(const review_queue *a, job *j, const training_set *t)
{
    lexeme *fresh =
        (j->is_on_trial ? wsi_induce_if_ambiguous : wsi_induce)(&t->encoder, t->nearest, &t->uses);
    if (!fresh)
        return;
    if (j->lexeme) {
        reconcile(j->lexeme, fresh, &a->text, &t->uses);
        lexeme_free(fresh);
    } else {
        j->lexeme = fresh;
    }
    inventory_give_ids(a->tracker->store, t, j->lexeme);
    j->state.reviewed_stories = t->totals.stories;
    j->state.reviewed_uses = (uint64_t)uses_of(a, j);
}

static bool has_strays(const review_queue *a, const lexeme *x, const training_set *t)
{
    tagger *known = tagger_new(&a->text, x);
    size_t recent = 0, strays = 0;
    for (size_t i = 0; i < t->count; i++) {
        const use_context *use = &t->contexts[i];
        if (use->borrowed || use->time_s < a->lex->time_s - STRAY_DAYS * DAY_S)
            continue;
        recent++;
        strays += tagger_tag_encoded(known, use, encoded_vector(&t->uses, i)).index == SENSE_NONE;
    }
    tagger_free(known);
    return strays >= STRAYS_MIN && (double)strays >= STRAY_SHARE * (double)recent;
}

static status find_changes(const job *j, const training_set *t, lexeme *x, sense_changes *out, error *err)
{
    merge_events_find(x, out);
    return share_events_find(j->corpus, t, x, j->state.examined_s == TIME_NONE, out, err);
}

/* A share that seems to move may be a new sense that the stored ones have taken in, so a look that finds
 * anything, on a copy, leads to a review. */
static status look(const review_queue *a, job *j, const training_set *t, bool *needs_review, error *err)
{
    lexeme *copy = lexeme_copy(j->lexeme);
    sense_changes seen = {0};
    status st = find_changes(j, t, copy, &seen, err);
    *needs_review = seen.count > 0 || has_strays(a, copy, t);
    lexeme_free(*needs_review ? copy : j->lexeme);
    j->lexeme = *needs_review ? j->lexeme : copy;
    sense_changes_free(&seen);
    return st;
}

static status examine(const review_queue *a, job *j, error *err)
{
    training_set t;
    bag nearest = j->lexeme ? bag_copy(&j->lexeme->nearest) : (bag){0};
    bool needs_review = j->work == WORK_REVIEW || !j->lexeme;
    status st = training_read(j->corpus, &a->text, span_of(j->word), &nearest, &t, err);
    if (st == OK && !needs_review)
        st = look(a, j, &t, &needs_review, err);
    if (st == OK && needs_review)
        review(a, j, &t);
    if (st == OK && needs_review && j->lexeme)
        st = find_changes(j, &t, j->lexeme, &j->changes, err);
    j->state.examined_stories = t.totals.stories;
    j->state.examined_s = a->lex->time_s;
    training_free(&t);
    bag_free(&nearest);
    return st;
}

static status do_job(const review_queue *a, job *j, error *err)
{
    TRY(inventory_get(a->tracker->store, span_of(j->word), &j->state, &j->lexeme, err));
    if (j->work >= WORK_LOOK)
        TRY(examine(a, j, err));
    else if (j->lexeme)
        merge_events_find(j->lexeme, &j->changes);
    if (j->lexeme && (!j->lexeme->count || (j->is_on_trial && !j->changes.count))) {
        lexeme_free(j->lexeme);
        j->lexeme = NULL;
    }
    return OK;
}

static void run_job(void *context, size_t index, unsigned thread)
{
    const review_queue *a = context;
    job *j = &a->jobs[index];
    j->corpus = a->views[thread];
    j->outcome.code = j->work == WORK_NONE ? OK : do_job(a, j, &j->outcome);
}

static status do_jobs(review_queue *a, error *err)
{
    const tracker *t = a->tracker;
    unsigned threads = pool_size(t->threads);
    a->views = NEW(corpus *, threads);
    a->views[0] = t->corpus;
    status st = OK;
    for (unsigned i = 1; st == OK && i < threads; i++)
        st = corpus_clone(t->corpus, &a->views[i], err);
    if (st == OK)
        pool_run(t->threads, a->count, run_job, a);
    for (unsigned i = 1; i < threads; i++)
        corpus_close(a->views[i]);
    free(a->views);
    for (const job *j = a->jobs; st == OK && j < a->jobs + a->count; j++)
        st = error_pass_on(&j->outcome, err);
    return st;
}

/* Where a user changed a lexeme meanwhile, the user's stands, and the word is still due in the next round. */
static status store_jobs(const review_queue *a, error *err)
{
    tracker *t = a->tracker;
    for (job *j = a->jobs; j < a->jobs + a->count; j++) {
        status st = j->lexeme ? inventory_put(t->store, j->lexeme, &j->state, err) : ERR_CONFLICT;
        if (st != OK && st != ERR_CONFLICT)
            return st;
        if (st == OK)
            sense_changes_move(&t->changes, &j->changes);
    }
    buffer bytes = {0};
    sink out = sink_to_buffer(&bytes);
    sense_changes_put(&out, &t->changes);
    status st =
        inventory_put_round(t->store, corpus_generation(t->corpus), t->last_story, buffer_span(&bytes), err);
    buffer_free(&bytes);
    return st;
}

static bool has_work(const review_queue *a)
{
    for (size_t i = 0; i < a->count; i++)
        if (a->jobs[i].work != WORK_NONE)
            return true;
    return false;
}

static bool has_results(const review_queue *a)
{
    for (size_t i = 0; i < a->count; i++)
        if (a->jobs[i].lexeme)
            return true;
    return false;
}

static status work_through(review_queue *a, error *err)
{
    tracker *t = a->tracker;
    TRY(inventory_list(t->store, take_stored, a, err));
    TRY(attend_watched(a, err));
    TRY(plan_attended(a, err));
    plan_shifting(a, &t->picked);
    plan_upkeep(a);
    if (!a->upkeep && !has_work(a))
        return OK;
    background_measure(&a->text, a->lex);
    plan_admissions(a);
    if (!has_work(a))
        return OK;
    TRY(do_jobs(a, err));
    if (!has_results(a))
        return OK;
    TRY(inventory_begin(t->store, err));
    return inventory_end(t->store, store_jobs(a, err), err);
}

static status recall_round(tracker *t, error *err)
{
    buffer bytes = {0};
    status st = inventory_get_round(t->store, corpus_generation(t->corpus), t->last_story, &bytes, err);
    source stored = source_of(buffer_span(&bytes));
    sense_changes_get(&stored, &t->changes);
    buffer_free(&bytes);
    return stored.failed
               ? fail(err, ERR_CORRUPT, "%s: the record of a round is damaged", inventory_schema.file)
               : st;
}

/* The budget depends on the rounds alone, so that it is the same when they are given again. */
void tracker_screen(tracker *t, const round_view *round)
{
    double tokens = round->text->token_count, whole;
    double days = t->time_s == TIME_NONE ? 0 : (double)(round->lexicon->time_s - t->time_s) / DAY_S;
    t->time_s = round->lexicon->time_s;
    t->first_story = round->text->story_count ? round->text->stories[0].number : 0;
    t->ends_as_before = t->last_story == round_last_story(round);
    t->last_story = round_last_story(round);
    t->upkeep_credit = modf(t->upkeep_credit + UPKEEP_PER_TOKEN * tokens, &whole);
    t->upkeep = (size_t)whole;
    t->shift_credit += SHIFTS_PER_TOKEN * tokens + CLAMP(SHIFTS_PER_DAY * days, 0, SHIFTS_SAVED_MAX);
    free(t->picked.items);
    t->picked = (ranking){NEW(ranked, (size_t)t->shift_credit), (size_t)t->shift_credit, 0};
    shift_screen_round(t->screen, round, t->threads, &t->picked);
    t->shift_credit = fmin(t->shift_credit - (double)t->picked.count, SHIFTS_SAVED_MAX);
}

status tracker_review(tracker *t, const lexicon *lex, const sense_changes **out, error *err)
{
    sense_changes_free(&t->changes);
    *out = &t->changes;
    if (t->ends_as_before)
        return OK;
    review_queue *a = NEW(review_queue, 1);
    *a = (review_queue){t, lex, .upkeep = t->upkeep};

    uint64_t seen = 0;
    status st = inventory_get_progress(t->store, &seen, err);
    if (st == OK && t->last_story > seen)
        st = work_through(a, err);
    else if (st == OK)
        st = recall_round(t, err);

    for (size_t i = 0; i < a->count; i++) {
        free(a->jobs[i].word);
        lexeme_free(a->jobs[i].lexeme);
        sense_changes_free(&a->jobs[i].changes);
    }
    free(a->jobs);
    free(a);
    return st;
}
