#include "drift/finding.h"

#include "base/memory.h"
#include "drift/verdict.h"
#include "drift/wording.h"

#include <math.h>

enum {
    RECENT_DAYS = 180, /* How far back a change may lie, and so how long thin evidence may gather. */
    PAST_USES_MIN = 3,
    NEW_USES_MIN = 4,
    NEAREST = 3,
    RATE_USES = 48,
};
#define EVIDENCE_MIN 5.f
#define COHERENCE_FLOOR 0.02f /* Below this it is noise, and no fit divisor. */
/* The cues were chosen to fit the term's own uses, and fit others of the same subject less well. */
#define TIDE_LENIENCY 0.7f

typedef struct {
    float sum[SPACE_DIMENSIONS];
    float coherence;
} group_mean;

static void take_mean(const cloud *c, const group *g, group_mean *out)
{
    memset(out->sum, 0, sizeof out->sum);
    for (uint32_t i = 0; i < g->count; i++)
        vector_add(out->sum, 1, c->points[g->places[i]], SPACE_DIMENSIONS);
    float count = (float)g->count;
    out->coherence = count > 1 ? (space_dot(out->sum, out->sum) - count) / (count * (count - 1)) : 0;
}

/* The mean product of the few uses in the group that come nearest to a direction. */
static float nearest_uses(const cloud *c, const group *g, const float *direction, ranking *best)
{
    for (uint32_t i = 0; i < g->count; i++)
        ranking_offer(best, g->places[i], space_dot(c->points[g->places[i]], direction));
    size_t count = MIN(best->count, NEAREST);
    float sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += best->items[i].score;
    return count ? sum / (float)count : 0;
}

/* Typical uses, from different days and from the text rather than the title where there is a choice. */
static void choose_examples(const cloud *c, const group *g, const float *mean, example_list *out)
{
    ranked items[4 * EXAMPLES_MAX];
    ranking best = {items, COUNT_OF(items), 0};
    nearest_uses(c, g, mean, &best);
    for (int is_choosy = 1; is_choosy >= 0; is_choosy--)
        for (size_t i = 0; i < best.count && out->count < EXAMPLES_MAX; i++) {
            const sighting *u = &c->trail->items[items[i].id];
            bool passed_over = is_choosy && u->flags & SIGHTING_TITLE;
            for (uint32_t e = 0; e < out->count; e++)
                passed_over |= is_choosy ? out->items[e].day == u->day : out->items[e].story == u->story;
            if (!passed_over)
                out->items[out->count++] = *u;
        }
}

/* `other` is the old uses that are not like the new ones. */
static void measure_distance(const cloud *c, const group *fresh, const group *old, const group *other,
                             finding *f)
{
    group_mean now, then, rest;
    take_mean(c, fresh, &now);
    take_mean(c, old, &then);
    take_mean(c, other, &rest);
    f->coherence = now.coherence;
    f->old_coherence = rest.coherence;
    choose_examples(c, fresh, now.sum, &f->new_examples);
    choose_examples(c, other, rest.sum, &f->old_examples);
    if (old->count == 0)
        return;
    float tightness = MAX(now.coherence, COHERENCE_FLOOR);
    float across = space_dot(now.sum, then.sum) / (float)(fresh->count * old->count);
    f->kinship = across / sqrtf(tightness * MAX(then.coherence, COHERENCE_FLOOR));
    ranked items[NEAREST];
    f->closeness =
        nearest_uses(c, other, now.sum, &(ranking){items, NEAREST, 0}) / (float)fresh->count / tightness;
}

static void measure_tide(const inquiry *q, const float *direction, finding *f)
{
    portion tides[2] = {{0}};
    const trail *stream = q->stream->trail;
    for (uint32_t i = 0; i < stream->count; i++) {
        portion *t = &tides[stream->items[i].day >= f->since_day];
        t->all++;
        t->in += space_dot(q->stream->points[i], direction) >= f->threshold * TIDE_LENIENCY;
    }
    f->old_tide = portion_share(tides[0]);
    f->tide = portion_share(tides[1]);
}

/* The log of the term's stories since a day over those that its earlier rate would give. */
static float growth_of(const dossiers *files, const trail *t, const sighting *first)
{
    uint32_t split = trail_find_day(t, first->day), back = MIN(split, RATE_USES);
    uint32_t from = back < RATE_USES ? files->first_story : t->items[split - back].story;
    float past = (float)(first->story - from) + 1, recent = (float)(files->last_story - first->story) + 1;
    return logf(((float)(t->count - split) + 1) / ((float)back * recent / past + 1));
}

static float measure_stir(const dossiers *files, const cue_list *cues, const sighting *first)
{
    float sum = 0, mass = 0;
    for (const ranked *cue = cues->items; cue < cues->items + MIN(cues->count, CUES_MAX / 2); cue++)
        if (files->terms[cue->id]) {
            sum += cue->score * growth_of(files, &files->terms[cue->id]->trail, first);
            mass += cue->score;
        }
    return mass > 0 ? sum / mass : 0;
}

static void count_spread(const dossiers *files, const group *fresh, finding *f)
{
    for (uint32_t i = 0; i < fresh->count; i++) {
        const sighting *u = group_use(fresh, i);
        bool is_new_source = true;
        for (uint32_t j = 0; j < i; j++)
            is_new_source &= group_use(fresh, j)->source != u->source;
        f->sources += is_new_source;
        f->days += i == 0 || group_use(fresh, i - 1)->day != u->day;
        f->surged += (float)outlets_surged(&files->outlets, u->source) / (float)fresh->count;
    }
    ranked lowest[FINDING_STORIES_MAX];
    ranking best = {lowest, FINDING_STORIES_MAX, 0};
    for (uint32_t i = 0; i < fresh->count; i++)
        ranking_offer(&best, group_use(fresh, i)->story,
                      -trail_rank(group_use(fresh, i)->story, files->seed));
    for (size_t i = 0; i < best.count; i++)
        f->stories.items[f->stories.count++] = lowest[i].id;
}

/* The threshold lies between the mean cosines with the cues of the old uses and the new, nearer the new. */
static void place_among_senses(const inquiry *q, const cloud *c, const group *fresh, const group *old,
                               finding *f)
{
    float direction[SPACE_DIMENSIONS], means[2] = {0};
    space_embed_cues(q->space, f->cues.items, f->cues.count, direction);
    const group *groups[] = {old, fresh};
    for (size_t g = 0; g < 2; g++)
        for (uint32_t i = 0; i < groups[g]->count; i++)
            means[g] += space_dot(c->points[groups[g]->places[i]], direction) / (float)groups[g]->count;
    f->threshold = MAX(0.3f * means[0] + 0.7f * means[1], 0.2f);
    measure_tide(q, direction, f);
    const followed_sense *kin =
        roster_nearest(&q->files->terms[f->term]->senses, q->space, direction, f->since_day, &f->kin_cosine);
    if (kin)
        f->kin = kin->key;
}

/* A term without a past is one cluster. */
static bool find_unheard(const cloud *c, uint32_t earliest, cluster *k)
{
    uint32_t count = c->trail->count;
    if (earliest >= PAST_USES_MIN || count < earliest + NEW_USES_MIN)
        return false;
    *k = (cluster){.before = {0, earliest}, .after = {count - earliest, count - earliest}};
    memset(k->members + earliest, true, count - earliest);
    return true;
}

/* Against the whole past, a change that was reported goes on looking new. It must have grown since. */
static bool is_old_news(const dossier *file, const cluster *k)
{
    portion since = {0};
    for (uint32_t i = trail_find_day(&file->trail, file->changed_day); i < k->before.all; i++) {
        since.all++;
        since.in += k->members[i];
    }
    return file->alerted_day != DAY_FIRST && since.in >= NEW_USES_MIN &&
           portion_evidence(k->after, since) < EVIDENCE_MIN;
}

static void join(group *g, uint32_t place)
{
    g->places[g->count++] = (uint16_t)place;
}

static void measure(const inquiry *q, const cloud *c, const cluster *k, finding *f)
{
    group fresh = {.trail = c->trail}, old = fresh, other = fresh;
    for (uint32_t i = 0; i < c->trail->count; i++) {
        bool is_old = i < k->before.all;
        if (is_old || k->members[i])
            join(is_old ? &old : &fresh, i);
        if (is_old && !k->members[i])
            join(&other, i);
    }
    f->since_day = group_use(&fresh, 0)->day;
    f->latest = *group_use(&fresh, fresh.count - 1);
    count_spread(q->files, &fresh, f);
    measure_distance(c, &fresh, &old, &other, f);
    wording_compare(q, &fresh, &old, f);
    f->stir = measure_stir(q->files, &f->cues, group_use(&fresh, 0));
    place_among_senses(q, c, &fresh, &other, f);
}

bool finding_seek(const inquiry *q, uint32_t term, bool watched, const cloud *c, finding *out)
{
    const dossier *file = q->files->terms[term];
    const trail *t = &file->trail;
    uint32_t earliest = trail_find_day(t, MAX(q->files->today - RECENT_DAYS, file->alerted_day + 1));
    cluster k;
    bool changed = cluster_find(c, MAX(earliest, PAST_USES_MIN), &k) && k.evidence >= EVIDENCE_MIN &&
                   k.after.in >= NEW_USES_MIN && !is_old_news(file, &k);
    if (!changed && (file->introduced || !find_unheard(c, earliest, &k)))
        return false;

    *out = (finding){.term = term,
                     .watched = watched,
                     .unheard = !changed,
                     .before = k.before,
                     .after = k.after,
                     .evidence = k.evidence,
                     .burst = dossiers_burst(q->files, file, k.before.all),
                     .uses = q->space->lex->counts[term]};
    if (!verdict_is_hopeful(out))
        return false;
    measure(q, c, &k, out);
    return true;
}
