#include "meaning/inventory/share_events.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "meaning/inventory/evidence.h"
#include "meaning/senses/changepoint.h"

#include <math.h>

enum { NEWS_DAYS = 180, BASELINE_DAYS = 730, DORMANT_DAYS = 180, CUES_MAX = 8 };
enum { SIDE_STORIES_MIN = 6, SENSE_STORIES_MIN = 5, RETURN_STORIES_MIN = 3 };

/* Evidence is a log likelihood ratio. The bar allows for the search over dates, words and rounds. */
static const double HINT_EVIDENCE = 6, EVIDENCE_MIN = 10;
static const double HINT_CHANGE = 0.15, CHANGE_MIN = 0.25, BIRTH_SHARE_MIN = 0.1;
static const float SPLIT_COSINE = 0.55f;

static const char *const kind_names[] = {
    [SENSE_BORN] = "sense_born",    [SENSE_SPLIT] = "sense_split",     [SENSE_ROSE] = "sense_rose",
    [SENSE_FADED] = "sense_faded",  [SENSE_DORMANT] = "sense_dormant", [SENSE_RETURNED] = "sense_returned",
    [SENSE_MERGED] = "sense_merged"};

typedef struct {
    corpus *corpus;
    const training_set *training;
    lexeme *lexeme;
    tagger *tagger;
    int *tags; /* For each use of the training set. */
    int64_t now_s;
    bool is_first_look;
    sense_changes *out;
    context_cache *contexts;
} share_test;

/* One sense, before a date and from it on. */
typedef struct {
    int index;
    time_range times[2];
    evidence sides[2];
} contrast;

enum { BEFORE, AFTER };

static void add_text(json_object *event, const char *list, const char *text)
{
    json_object_array_add(json_object_object_get(event, list), json_object_new_string(text));
}

/* A subscriber to an id that has been merged away hears of its successor, by `formerly`. */
static void add_sense(json_object *event, const lexeme *x, int place)
{
    add_text(event, "senses", x->senses[place].id);
    for (int k = 0; k < (int)x->count; k++)
        if (k != place && lexeme_root(x, k) == place)
            add_text(event, "formerly", x->senses[k].id);
}

/* `other`, unless it is SENSE_NONE, is listed first. */
static sense_change *begin_change(sense_changes *out, change_kind kind, const lexeme *x, int other, int place)
{
    sense_change *change = sense_changes_add(out, (sense_change){kind, .event = json_object_new_object()});
    record_set_text(change->event, "kind", span_of(kind_names[kind]));
    json_object_array_add(record_add_list(change->event, "words"), json_object_new_string(x->word));
    record_add_list(change->event, "senses");
    record_add_list(change->event, "formerly");
    if (other != SENSE_NONE)
        add_sense(change->event, x, other);
    add_sense(change->event, x, place);
    char *label = sense_label(&x->senses[place]);
    record_set_text(change->event, "label", span_of(label));
    record_set_text(change->event, "name", span_of(lexeme_name(x, place)));
    free(label);
    return change;
}

void merge_events_find(lexeme *x, sense_changes *out)
{
    for (int k = 0; k < (int)x->count; k++) {
        if (x->senses[k].merge_is_untold && x->senses[k].successor != SENSE_NONE)
            begin_change(out, SENSE_MERGED, x, k, lexeme_root(x, k));
        x->senses[k].merge_is_untold = false;
    }
}

static proportion proportion_of(const contrast *c, int side)
{
    const tally *t = &c->sides[side].tally;
    return (proportion){fmin(t->votes[c->index], (double)t->stories), (double)t->stories};
}

static double share_of(const contrast *c, int side)
{
    return tally_estimate(&c->sides[side].tally, c->index).share;
}

/* The shares that `history` gives by default, in which repeats count. */
static status read_contrast(const share_test *q, int64_t start_s, int64_t cut_s, contrast *c, error *err)
{
    c->times[BEFORE] = (time_range){start_s, cut_s - 1};
    c->times[AFTER] = (time_range){cut_s, q->now_s};
    for (int side = BEFORE; side <= AFTER; side++) {
        story_filter filter = ALL_STORIES;
        filter.within = c->times[side];
        filter.with_repeats = true;
        TRY(evidence_read(q->corpus, q->contexts, q->tagger, &filter, evidence_limit(filter.within),
                          &c->sides[side], err));
    }
    return OK;
}

static void add_side(json_object *event, const contrast *c, int side)
{
    static const char *const names[][3] = {{"share_before", "stories_before", "period_before"},
                                           {"share_after", "stories_after", "period_after"}};
    record_set_number(event, names[side][0], c->sides[side].count ? share_of(c, side) : 0);
    record_set_integer(event, names[side][1], (int64_t)c->sides[side].tally.stories);
    json_object *period = json_object_new_object();
    record_set_time(period, "since", c->times[side].first_s);
    record_set_time(period, "until", c->times[side].last_s);
    json_object_object_add(event, names[side][2], period);
}

/* Of the sense's sampled uses on one side. */
static void add_spread(json_object *event, const evidence *e, int index)
{
    bag days = {0};
    int64_t first_s = TIME_MAX, last_s = TIME_NONE;
    double capital = 0, known = 0;
    for (const tagged_use *x = e->items; x < e->items + e->count; x++) {
        if (x->tag.index != index)
            continue;
        first_s = MIN(first_s, x->context.time_s);
        last_s = MAX(last_s, x->context.time_s);
        bag_add(&days, (uint64_t)period_of(PERIOD_DAY, x->context.time_s), 1);
        capital += x->context.typed == CASING_CAPITAL;
        known += x->context.typed != CASING_UNKNOWN;
    }
    bag_close(&days, SIZE_MAX);
    record_set_time(event, "since", days.count ? first_s : TIME_NONE);
    record_set_time(event, "last_used", last_s);
    record_set_integer(event, "stories", llround(e->tally.votes[index]));
    record_set_integer(event, "days", (int64_t)days.count);
    record_set_integer(event, "sources", (int64_t)e->tally.sources[index]);
    record_set_number(event, "capitals", known > 0 ? capital / known : 0);
    bag_free(&days);
}

static uint32_t choose_examples(const evidence *e, int index, occurrence *out)
{
    uint32_t chosen[CHANGE_EXAMPLES], count = (uint32_t)evidence_examples(e, index, chosen, CHANGE_EXAMPLES);
    for (uint32_t i = 0; i < count; i++)
        out[i] = e->items[chosen[i]].drawn.use;
    return count;
}

/* The other sense that had most uses before, or the nearest that had any, with its cosine. */
static ranked find_rival(const share_test *q, const contrast *c, bool nearest)
{
    ranked rival = {(uint32_t)c->index, 0};
    ranking best = {&rival, 1, 0};
    for (uint32_t k = 0; k < tagger_count(q->tagger); k++) {
        float votes = (float)c->sides[BEFORE].tally.votes[k];
        if ((int)k != c->index && votes > 0)
            ranking_offer(&best, k,
                          nearest ? vector_dot(tagger_direction(q->tagger, k),
                                               tagger_direction(q->tagger, (size_t)c->index),
                                               q->training->uses.dimensions)
                                  : votes);
    }
    return rival;
}

static void add_change(const share_test *q, change_kind kind, const contrast *c)
{
    int place = tagger_place(q->tagger, (size_t)c->index);
    ranked nearest = find_rival(q, c, true);
    int parent = kind == SENSE_SPLIT ? tagger_place(q->tagger, nearest.id) : SENSE_NONE;
    sense_change *change = begin_change(q->out, kind, q->lexeme, parent, place);
    json_object *event = change->event;
    add_side(event, c, BEFORE);
    add_side(event, c, AFTER);
    record_set_number(event, "size",
                      record_number(event, "share_after") - record_number(event, "share_before"));
    record_set_number(event, "similarity", nearest.score);
    add_spread(event, &c->sides[c->sides[AFTER].tally.votes[c->index] > 0 ? AFTER : BEFORE], c->index);

    span words = span_of(q->lexeme->senses[place].words), phrases = span_of(q->lexeme->senses[place].phrases);
    json_object *cues = record_add_list(event, "cues");
    for (int i = 0; i < CUES_MAX && words.size; i++)
        json_object_array_add(cues, record_new_text(span_split(&words, ' ')));
    record_set_text(event, "phrase", span_split(&phrases, ','));

    bool gains = kind != SENSE_FADED && kind != SENSE_DORMANT;
    change->before_count = choose_examples(
        &c->sides[BEFORE], gains ? (int)find_rival(q, c, false).id : c->index, change->before);
    change->after_count = choose_examples(&c->sides[AFTER], c->index, change->after);
}

static bool is_clear(const contrast *c)
{
    proportion before = proportion_of(c, BEFORE), after = proportion_of(c, AFTER);
    return fmin(before.trials, after.trials) >= SIDE_STORIES_MIN &&
           fmax(before.hits, after.hits) >= SENSE_STORIES_MIN &&
           proportions_differ(before, after) >= EVIDENCE_MIN;
}

/* The sampled stories that are dated from `first_s` on, and whether each has the sense. */
static size_t list_trials(const share_test *q, int index, int64_t first_s, trial *out)
{
    const training_set *t = q->training;
    size_t count = 0;
    for (size_t i = 0; i < t->count; i++) {
        bool is_same_story = i && t->drawn[i].use.story.number == t->drawn[i - 1].use.story.number;
        int64_t time_s = t->contexts[i].time_s;
        if (!t->contexts[i].borrowed && !is_same_story && time_s >= first_s && time_s <= q->now_s)
            out[count++] = (trial){time_s, q->tags[i] == index};
    }
    return count;
}

static proportion count_trials(const share_test *q, int index, int64_t first_s, trial *scratch)
{
    proportion p = {0, (double)list_trials(q, index, first_s, scratch)};
    for (size_t i = 0; i < (size_t)p.trials; i++)
        p.hits += scratch[i].is_hit;
    return p;
}

static int64_t days_before(int64_t time_s, int days)
{
    return MAX(period_start(PERIOD_DAY, period_of(PERIOD_DAY, time_s) - days), TIME_MIN);
}

static status look_for_birth(const share_test *q, sense *s, contrast *c, error *err)
{
    TRY(read_contrast(q, days_before(s->onset_s, BASELINE_DAYS), s->onset_s, c, err));
    if (!is_clear(c) || share_of(c, AFTER) - share_of(c, BEFORE) < BIRTH_SHARE_MIN)
        return OK;
    add_change(q, SENSE_BORN, c);
    if (find_rival(q, c, true).score >= SPLIT_COSINE)
        add_change(q, SENSE_SPLIT, c);
    s->born_s = q->now_s;
    s->reported_s = s->onset_s;
    return OK;
}

static status look_for_shift(const share_test *q, sense *s, trial *trials, contrast *c, error *err)
{
    int64_t start_s = MAX(s->reported_s, days_before(q->now_s, BASELINE_DAYS + NEWS_DAYS));
    changepoint hint = changepoint_find(trials, list_trials(q, c->index, start_s, trials),
                                        days_before(q->now_s, NEWS_DAYS), SIDE_STORIES_MIN);
    if (hint.evidence < HINT_EVIDENCE ||
        fabs(hint.after.hits / hint.after.trials - hint.before.hits / hint.before.trials) < HINT_CHANGE)
        return OK;
    TRY(read_contrast(q, start_s, hint.time_s, c, err));
    double change = share_of(c, AFTER) - share_of(c, BEFORE);
    if (!is_clear(c) || fabs(change) < CHANGE_MIN)
        return OK;
    add_change(q, change > 0 ? SENSE_ROSE : SENSE_FADED, c);
    s->reported_s = hint.time_s;
    return OK;
}

static status look_for_dormancy(const share_test *q, sense *s, contrast *c, error *err)
{
    int64_t cut_s = days_before(q->now_s, DORMANT_DAYS);
    TRY(read_contrast(q, days_before(cut_s, BASELINE_DAYS), cut_s, c, err));
    if (proportion_of(c, AFTER).hits > 0)
        return OK;
    if (!q->is_first_look && proportion_of(c, BEFORE).hits > 0)
        add_change(q, SENSE_DORMANT, c);
    s->is_dormant = true;
    s->reported_s = cut_s;
    return OK;
}

static status look_for_return(const share_test *q, sense *s, trial *trials, contrast *c, error *err)
{
    int64_t start_s = MAX(s->reported_s, days_before(q->now_s, BASELINE_DAYS)), cut_s = TIME_MAX;
    for (size_t i = 0,
                count = list_trials(q, c->index, MAX(start_s, days_before(q->now_s, NEWS_DAYS)), trials);
         i < count; i++)
        cut_s = trials[i].is_hit ? MIN(cut_s, days_before(trials[i].time_s, 0)) : cut_s;
    if (cut_s == TIME_MAX)
        return OK;
    TRY(read_contrast(q, MIN(start_s, days_before(cut_s, 1)), cut_s, c, err));
    if (proportion_of(c, AFTER).hits < RETURN_STORIES_MIN)
        return OK;
    add_change(q, SENSE_RETURNED, c);
    s->is_dormant = false;
    s->reported_s = cut_s;
    return OK;
}

static status look_at_sense(const share_test *q, trial *trials, contrast *c, error *err)
{
    sense *s = &q->lexeme->senses[tagger_place(q->tagger, (size_t)c->index)];
    if (s->is_dormant)
        return look_for_return(q, s, trials, c, err);
    if (count_trials(q, c->index, days_before(q->now_s, DORMANT_DAYS), trials).hits == 0 &&
        count_trials(q, c->index, TIME_MIN, trials).hits >= SENSE_STORIES_MIN)
        return look_for_dormancy(q, s, c, err);
    if (s->reported_s == TIME_NONE && s->onset_s >= days_before(q->now_s, NEWS_DAYS))
        return look_for_birth(q, s, c, err);
    return look_for_shift(q, s, trials, c, err);
}

status share_events_find(corpus *c, const training_set *t, lexeme *x, bool is_first_look, sense_changes *out,
                         error *err)
{
    if (t->encoder.lex->time_s == TIME_NONE)
        return OK;
    context_cache contexts = context_cache_new();
    share_test q = {c,
                    t,
                    x,
                    tagger_new(t->encoder.text, x),
                    NEW(int, t->count),
                    t->encoder.lex->time_s,
                    is_first_look,
                    out,
                    &contexts};
    for (size_t i = 0; i < t->count; i++) {
        q.tags[i] = tagger_tag_encoded(q.tagger, &t->contexts[i], encoded_vector(&t->uses, i)).index;
        if (!t->contexts[i].borrowed)
            context_cache_put(&contexts, &t->drawn[i].use, &t->contexts[i]);
    }
    trial *trials = NEW(trial, t->count);
    status st = OK;
    for (int index = 0; st == OK && index < (int)tagger_count(q.tagger); index++) {
        contrast sides = {.index = index};
        st = look_at_sense(&q, trials, &sides, err);
        evidence_free(&sides.sides[BEFORE]);
        evidence_free(&sides.sides[AFTER]);
    }
    free(trials);
    free(q.tags);
    context_cache_free(&contexts);
    tagger_free(q.tagger);
    return st;
}
