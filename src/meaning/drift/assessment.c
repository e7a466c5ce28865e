#include "meaning/drift/assessment.h"

#include "base/memory.h"
#include "meaning/drift/scorer.h"

#include <math.h>

enum {
    YEAR_DAYS = 365,
    SEASON_MARGIN_DAYS = 14,
    SEASON_STORIES_MIN = 3,
    NEW_SOURCE_STORIES = 4,
    OLD_WORD_STORIES = 8, /* With so many before, a listed word that is marked has a new sense. */
};
#define OLD_WORD_QUOTED_MAX 0.2
#define NAME_SCORE_MIN 0.3F
#define NEW_SOURCE_RATIO 15
#define NEW_SOURCE_SHARE 0.8F

static void score(assessment *a)
{
    features_set_counts(&a->features, a->counts);
    a->language = score_language(&a->features);
    a->name = score_name(&a->features);
}

assessment assess(const bursts *b, const candidate *c)
{
    assessment a = {c, features_of(b, c), bursts_counts_of(b, c), .is_checked = false};
    score(&a);
    return a;
}

typedef struct {
    int32_t since_day, today;
    uint32_t stories, stories_max;
    uint32_t in_season;
} past_tally;

static bool tally_day(void *context, int32_t day)
{
    past_tally *t = context;
    int32_t season_days = t->today - t->since_day + 2 * SEASON_MARGIN_DAYS;
    int32_t days_back = t->today + SEASON_MARGIN_DAYS - day;
    t->in_season += days_back >= YEAR_DAYS && days_back % YEAR_DAYS <= season_days;
    return ++t->stories < t->stories_max;
}

/* It came at this time of year before, rather than at others, and about as strongly. */
static bool is_seasonal(const past_tally *t, const assessment *a, int32_t first_day)
{
    uint32_t years = (uint32_t)MAX((t->today - first_day) / YEAR_DAYS, 1);
    return t->in_season >= SEASON_STORIES_MIN && 5 * t->in_season >= 3 * t->stories &&
           4 * t->in_season >= years * a->candidate->stories;
}

status assessment_check(assessment *a, const bursts *b, const exact_past *past, error *err)
{
    if (a->is_checked)
        return OK;
    a->is_checked = true;
    buffer forms[2] = {0};
    candidate_spell(a->candidate, &b->text, &forms[0]);
    ngram_other_number(buffer_span(&forms[0]), &forms[1]);
    a->counts.past_tokens = b->retired_tokens;
    double at_same_rate = a->counts.recent * a->counts.past_tokens / a->counts.recent_tokens;
    past_tally t = {a->candidate->first_day, b->today,
                    .stories_max = (uint32_t)MIN(at_same_rate + 1, INT32_MAX)};
    status st = past->walk(past->context, (span[]){buffer_span(&forms[0]), buffer_span(&forms[1])}, 2,
                           b->text.stories[0].day, tally_day, &t, err);
    a->counts.past = t.stories;
    a->is_seasonal = is_seasonal(&t, a, b->first_day);
    score(a);
    buffer_free(&forms[0]);
    buffer_free(&forms[1]);
    return st;
}

static bool is_new_name(const assessment *a)
{
    return a->name >= NAME_SCORE_MIN && a->name > a->language;
}

float assessment_score(const assessment *a)
{
    return is_new_name(a) ? a->name : a->language;
}

static bool comes_from_new_sources(const candidate *c, const bursts *b)
{
    uint32_t uses = 0;
    for (const window_use *use = c->uses; use != c->uses + c->use_count; use++) {
        story_counts of_source = bursts_mark_counts(b, b->text.stories[use->story].source);
        uses += burst_ratio(of_source) >= NEW_SOURCE_RATIO && of_source.recent >= NEW_SOURCE_STORIES;
    }
    return (float)uses >= NEW_SOURCE_SHARE * (float)c->use_count;
}

cause cause_in_news(const features *f)
{
    if (f->calendar > 0 && f->capitalised >= 0.5F)
        return CAUSE_SEASON;
    if (f->capitalised < 0.5F)
        return CAUSE_SINGLE_STORY;
    return f->personal >= 0.2F && f->attributive < 0.1F ? CAUSE_NEW_PERSON : CAUSE_PROPER_NAME;
}

/* It was in plain use before. Jargon that was always in quotation marks has gained readers, not a sense. */
static bool is_old_word(const assessment *a)
{
    return a->features.ordinary_word > 0 && a->counts.past >= OLD_WORD_STORIES &&
           expm1f(a->features.quoted_before) < OLD_WORD_QUOTED_MAX * a->counts.past;
}

cause assessment_cause(const assessment *a, const bursts *b, float bar)
{
    if (a->is_seasonal)
        return CAUSE_SEASON;
    if (comes_from_new_sources(a->candidate, b))
        return CAUSE_SOURCE_MIX;
    if (is_new_name(a))
        return CAUSE_NEW_NAME;
    if (a->language < bar)
        return cause_in_news(&a->features);
    return is_old_word(a) ? CAUSE_NEW_SENSE : CAUSE_NEW_TERM;
}
