/* In news, thousands of words a year change their contexts beyond all chance, and few of them change meaning.
 * So chance is ruled out first, by one bar for the whole vocabulary. Then the finding is held against each of
 * the ways in which a meaning does change, and the best fit gives the score. Each way is a sum of log odds,
 * whose weights were guided by regressions on model-labelled findings and planted shifts; see
 * docs/drift-method.md. */
#include "drift/verdict.h"

#include "base/memory.h"

#include <math.h>

#define SURE 21.f
#define SURE_IF_WATCHED 16.f
#define SHARE_EVIDENCE_MIN 6.5f /* A burst alone is no change of meaning. */
#define SURPRISE_WEIGHT 0.7f
#define SURPRISE_MAX 8.f
#define COHERENCE_MIN 0.04f
#define HOPEFUL 13.f
#define NAME_CAPITALS 0.7f

bool verdict_is_hopeful(const finding *f)
{
    if (f->unheard)
        return f->burst >= SURE;
    return f->evidence >= SHARE_EVIDENCE_MIN && f->evidence + f->burst >= (f->watched ? 0 : HOPEFUL);
}

/* A word that only goes along with the whole stream has not changed. */
static bool follows_tide(const finding *f)
{
    return f->tide - f->old_tide > 0.7f * finding_size(f) && f->burst < SHARE_EVIDENCE_MIN;
}

static bool is_sure(const finding *f)
{
    float total = f->evidence + f->burst + SURPRISE_WEIGHT * CLAMP(f->surprise, 0, SURPRISE_MAX);
    return total >= (f->watched ? SURE_IF_WATCHED : SURE) && f->coherence >= COHERENCE_MIN &&
           !follows_tide(f);
}

/* A finding's measures, on the scales that the odds use. Each is near 0 for a middling finding. */
typedef struct {
    float size, kinship, surprise, partner, capitals, days, commonness, burst, evidence;
} signs;

static signs signs_of(const finding *f)
{
    return (signs){.size = finding_size(f),
                   .kinship = CLAMP(f->kinship, -0.3f, 1),
                   .surprise = CLAMP(f->surprise, 0, 12) / 12,
                   .partner = f->partner_share - f->old_partner_share,
                   .capitals = f->capitals - f->old_capitals,
                   .days = logf((float)MIN(f->days, 16) / 6),
                   .commonness = logf(CLAMP(f->uses, 50, 3000) / 300),
                   .burst = log1pf(MIN(f->burst, 30)),
                   .evidence = logf(f->evidence / 15)};
}

/* A common word has become a name. */
static float odds_of_naming(const signs *s)
{
    if (s->capitals < 0.4f)
        return -INFINITY;
    return -2.9f + 2 * s->capitals + 1.5f * s->size + 0.8f * s->partner - 1.5f * s->kinship + 0.7f * s->days -
           0.5f * s->commonness + 0.4f * s->evidence;
}

/* A name has passed to something of another kind, which a common word beside it gives away. */
static float odds_of_renaming(const finding *f, const signs *s)
{
    return -2.8f + 2 * s->size - 5 * s->kinship - 3 * f->closeness + 3 * s->partner * f->partner_is_common +
           s->surprise + 0.5f * s->days;
}

/* The word has been taken up in a fixed expression that is far from its old uses. */
static float odds_of_compound(const finding *f, const signs *s)
{
    return -5 + 2.6f * s->partner + 1.5f * s->size - 3.5f * s->kinship + s->surprise + 0.3f * s->burst +
           0.8f * s->days - 0.4f * s->commonness + 0.6f * s->evidence - 2 * f->echo;
}

/* It is used, day after day and in varied words, about a subject that it had nothing to do with. */
static float odds_of_transfer(const finding *f, const signs *s)
{
    return -2.2f - 7 * s->kinship + 1.5f * s->surprise + 1.5f * s->days - 0.45f * s->commonness -
           0.5f * f->stir - 2 * f->echo + 1.2f * s->evidence + 0.25f * s->burst - 1.5f * f->coherence;
}

/* Its old and new uses each have a clear subject, and a gulf lies between them. */
static float odds_of_gulf(const finding *f, const signs *s)
{
    return 10 * (0.22f - MAX(f->closeness, 0)) + 8 * (MIN(f->old_coherence, 0.5f) - 0.4f) + s->days +
           logf((float)MIN(f->before.all, 30) / 30);
}

/* A new word is an event. It is an alert only if it is no name and is soon everywhere. */
static float odds_of_coinage(const finding *f)
{
    return -3.5f + MIN(f->burst, 100) / 40 + logf((float)f->days / 6) - 2 * f->capitals - 2 * f->echo;
}

static float odds_of(const finding *f)
{
    if (f->unheard)
        return odds_of_coinage(f);
    signs s = signs_of(f);
    if (f->old_capitals >= NAME_CAPITALS && f->capitals >= NAME_CAPITALS)
        return fmaxf(odds_of_renaming(f, &s), odds_of_gulf(f, &s) - 1);
    return fmaxf(fmaxf(odds_of_naming(&s), odds_of_compound(f, &s)),
                 fmaxf(odds_of_transfer(f, &s), odds_of_gulf(f, &s)));
}

static cause cause_of(const finding *f, float score)
{
    if (f->surged >= 0.7f)
        return CAUSE_SOURCE_MIX;
    if (f->personal >= 0.5f)
        return CAUSE_NEW_PERSON;
    if (f->kin_cosine >= SAME_SENSE_COSINE || (f->before.in >= 3 && portion_share(f->before) >= 0.08f))
        return CAUSE_SENSE_SHIFT;
    if (f->days < 2 || (score < SCORE_TO_JOIN && !f->unheard))
        return CAUSE_SINGLE_STORY;
    return f->capitals >= NAME_CAPITALS ? CAUSE_NEW_NAME : CAUSE_NEW_SENSE;
}

void verdict_give(finding *f)
{
    f->sure = f->unheard || is_sure(f);
    f->score = 1 / (1 + expf(2 * f->personal - odds_of(f)));
    f->cause = cause_of(f, f->score);
}
