/* In news, thousands of words a year change their contexts beyond all chance, and few of them change meaning.
 * So chance is ruled out first, by one bar for the whole vocabulary. Then the finding is held against each of
 * the ways in which a meaning does change, and the best fit gives the score. Each way is a sum of log odds,
 * whose weights come from regressions on model-labelled findings and planted shifts; see
 * docs/drift-method.md. */
#include "drift/verdict.h"

#include "base/memory.h"

#include <math.h>

#define SURE 37.f
#define SURE_IF_WATCHED 32.f    /* For what looks like a change of meaning. */
#define SHARE_EVIDENCE_MIN 6.5f /* A burst alone is no change of meaning. */
#define HOPEFUL 20.f
#define NEW_WORD_BURST 25.f
#define AMPLE 45.f /* Evidence beyond this tells nothing more about the kind of change. */
#define NAME_CAPITALS 0.7f
#define NAMING_CAPITALS 0.4f /* The rise in their share that makes a name of a word. */

bool verdict_is_hopeful(const finding *f)
{
    if (f->unheard)
        return f->burst >= NEW_WORD_BURST;
    return f->evidence >= SHARE_EVIDENCE_MIN && f->evidence + f->estrangement + f->burst >= HOPEFUL;
}

/* The search inflates the evidence of the share. A group that it has found by chance comes with no rise in
 * the term's rate or in that of its cues, and its members are hardly alike. */
static float surety_of(const finding *f)
{
    float growth = MAX(f->growth, 0), surge = (float)f->after.all * (growth - 1 + expf(-growth));
    return f->evidence + f->estrangement + 2 * MIN(MAX(f->burst, surge), 15) + 70 * MIN(f->coherence, 0.15f) +
           10 * CLAMP(f->stir, 0, 0.7f);
}

/* A word that only goes along with the whole stream has not changed. */
static bool follows_tide(const finding *f)
{
    return f->tide - f->old_tide > 0.7f * finding_size(f) && f->burst < SHARE_EVIDENCE_MIN;
}

static bool is_sure(const finding *f)
{
    bool is_keen = f->watched && f->score >= SCORE_TO_JOIN;
    return surety_of(f) >= (is_keen ? SURE_IF_WATCHED : SURE) && !follows_tide(f);
}

/* A finding's measures, on the scales that the odds use. */
typedef struct {
    float size, kinship, closeness, company, partner, capitals, days, growth, lightness, doubt;
} signs;

static signs signs_of(const finding *f)
{
    float evidence = f->evidence + f->estrangement + MIN(f->burst, AMPLE / 2);
    return (signs){.size = finding_size(f),
                   .kinship = CLAMP(f->kinship, -0.3f, 1),
                   .closeness = MIN(f->closeness, 1.5f),
                   .company = MAX(f->company, 0),
                   .partner = f->partner_share - f->old_partner_share,
                   .capitals = f->capitals - f->old_capitals,
                   .days = logf((float)MIN(f->days, 16) / 8),
                   .growth = CLAMP(f->growth, -1, 1.5f),
                   .lightness = f->weight > 0 ? 0.9f - CLAMP(f->weight, 0.6f, 0.9f) : 0,
                   .doubt = logf(AMPLE / MIN(evidence, AMPLE))};
}

/* A common word has become a name. The commonest are mostly small parts of titles. */
static float odds_of_naming(const finding *f, const signs *s)
{
    return -1.05f + 2.6f * f->capitals + 1.6f * s->capitals + 0.3f * s->days - 0.8f * s->closeness -
           6.8f * MIN(f->old_coherence, 0.2f) - 7.3f * s->company - 1.25f * f->echo - 2.4f * s->lightness -
           0.17f * logf(f->per_million) - 1.6f * s->doubt;
}

/* A name has passed to something of another kind, which a common word beside it gives away. */
static float odds_of_renaming(const finding *f, const signs *s)
{
    return -0.7f + 2 * s->partner * f->partner_is_common + 4 * s->capitals - 2 * f->old_capitals +
           1.3f * s->size + 0.25f * s->growth - 1.8f * f->subject - 1.8f * s->kinship - 9 * s->company -
           1.6f * s->doubt;
}

/* One new use, often in a fixed expression, has taken the word over, far from all its old ones. */
static float odds_of_takeover(const finding *f, const signs *s)
{
    return -0.3f + 0.8f * s->size + s->partner * (f->partner_is_common ? 1 : 0.5f) + 0.3f * s->growth +
           0.9f * s->days + 1.7f * f->capitals - 4.2f * f->subject - 0.3f * s->kinship - 0.6f * s->closeness -
           0.45f * f->frame - 12 * s->company - 1.2f * f->echo - 1.7f * s->lightness - 1.5f * s->doubt;
}

/* Beside its old uses it has gained others, day after day and in varied words, on a subject that is foreign
 * to it but not new to the stream. */
static float odds_of_transfer(const finding *f, const signs *s)
{
    return 2.8f + 4.2f * logf(f->evidence / 25) - 23 * f->subject - 1.1f * f->form - 3.4f * f->foreseen -
           0.9f * f->frame + 2.3f * s->growth - 1.7f * f->stir - 4.7f * MIN(s->size, 0.7f) - 7 * f->echo +
           4.3f * s->days - logf((float)MIN(f->after.in, 64) / 16) -
           1.9f * logf((float)(f->age_days + 7) / 56) - 2.4f * f->old_capitals - 10 * s->company -
           9 * s->lightness;
}

/* Its old and new uses each have a clear subject, and a gulf lies between them. */
static float odds_of_gulf(const finding *f, const signs *s)
{
    return 10 * (0.22f - MAX(f->closeness, 0)) + 8 * (MIN(f->old_coherence, 0.5f) - 0.4f) + s->days +
           logf((float)MIN(f->before.all, 30) / 30);
}

/* A new word is an event. It is an alert only if it is no name and is soon everywhere. */
static float odds_of_coinage(const finding *f, const signs *s)
{
    return -3.8f + MIN(f->burst, 160) / 40 + s->days - 2 * f->capitals - 2 * f->echo;
}

static float odds_of(const finding *f)
{
    signs s = signs_of(f);
    if (f->unheard)
        return odds_of_coinage(f, &s);
    /* Long odds of a transfer make it surer that the uses differ, but not that the meaning does. */
    float transfer = odds_of_transfer(f, &s),
          odds = fmaxf(fminf(transfer, transfer / 3), odds_of_gulf(f, &s));
    if (f->old_capitals >= NAME_CAPITALS && f->capitals >= NAME_CAPITALS)
        return fmaxf(odds - 1, odds_of_renaming(f, &s));
    float plain = s.capitals >= NAMING_CAPITALS ? odds_of_naming(f, &s) : odds_of_takeover(f, &s);
    return fmaxf(odds, plain - (f->in_first_year ? 0.7f : 0));
}

static cause cause_of(const finding *f, float score)
{
    if (f->surged >= 0.7f)
        return CAUSE_SOURCE_MIX;
    if (f->personal >= 0.5f)
        return CAUSE_NEW_PERSON;
    /* A sense that this very change gave birth to is still new. */
    bool is_known = f->kin.born ? f->is_return : f->kin_cosine >= SAME_SENSE_COSINE;
    if (is_known || (f->before.in >= 3 && portion_share(f->before) >= 0.08f))
        return CAUSE_SENSE_SHIFT;
    if (f->days < 2 || (score < SCORE_TO_JOIN && !f->unheard))
        return CAUSE_SINGLE_STORY;
    return f->capitals >= NAME_CAPITALS ? CAUSE_NEW_NAME : CAUSE_NEW_SENSE;
}

void verdict_give(finding *f)
{
    f->score = 1 / (1 + expf(2.3f * f->personal + (float)f->is_return - odds_of(f)));
    f->sure = f->unheard || is_sure(f);
    f->cause = cause_of(f, f->score);
}

bool verdict_is_notable(const finding *f)
{
    return f->sure && (f->watched || f->unheard || f->score >= SCORE_TO_JOIN);
}
