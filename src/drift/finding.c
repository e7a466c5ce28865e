#include "drift/finding.h"

#include "base/memory.h"
#include "drift/wording.h"

#include <math.h>

enum {
    RECENT_DAYS = 180, /* How far back a change may lie, and so how long thin evidence may gather. */
    PAST_USES_MIN = 3,
    NEW_USES_MIN = 4,
    NEAREST = 3,
};
#define EVIDENCE_MIN 5.f

typedef struct {
    float sum[DIMENSIONS_MAX];
    float coherence;
} group_mean;

static void take_mean(const cloud *c, const group *g, group_mean *out)
{
    size_t n = c->dimensions;
    memset(out->sum, 0, n * sizeof *out->sum);
    for (uint32_t i = 0; i < g->count; i++)
        vector_add(out->sum, 1, cloud_vector(c, g->places[i]), n);
    float count = (float)g->count;
    out->coherence = count > 1 ? (vector_dot(out->sum, out->sum, n) - count) / (count * (count - 1)) : 0;
}

/* The mean product of the few uses in the group that come nearest to a direction. */
static float nearest_uses(const cloud *c, const group *g, const float *direction, ranking *best)
{
    for (uint32_t i = 0; i < g->count; i++)
        ranking_offer(best, g->places[i],
                      vector_dot(cloud_vector(c, g->places[i]), direction, c->dimensions));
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

static void measure_distance(const cloud *c, const group *fresh, const group *old, finding *f)
{
    size_t n = c->dimensions;
    group_mean now, then;
    take_mean(c, fresh, &now);
    take_mean(c, old, &then);
    f->coherence = now.coherence;
    f->old_coherence = then.coherence;
    choose_examples(c, fresh, now.sum, &f->new_examples);
    choose_examples(c, old, then.sum, &f->old_examples);
    if (old->count == 0)
        return;
    float across = vector_dot(now.sum, then.sum, n) / (float)(fresh->count * old->count);
    f->kinship = across / sqrtf(MAX(now.coherence, 0.02f) * MAX(then.coherence, 0.02f));
    ranked items[NEAREST];
    f->closeness = nearest_uses(c, old, now.sum, &(ranking){items, NEAREST, 0}) / (float)fresh->count /
                   MAX(now.coherence, 0.02f);
}

static void measure_tide(const inquiry *q, const cluster *k, finding *f)
{
    portion tides[2] = {{0}};
    const trail *stream = q->stream->trail;
    for (uint32_t i = 0; i < stream->count; i++) {
        portion *t = &tides[stream->items[i].day >= f->since_day];
        t->all++;
        t->in += vector_dot(cloud_vector(q->stream, i), k->direction, q->stream->dimensions) >= k->threshold;
    }
    f->old_tide = portion_share(tides[0]);
    f->tide = portion_share(tides[1]);
}

/* Stories are numbered as they come, so their numbers measure how much of the stream lies on each side. */
static float measure_burst(const dossiers *files, const trail *t, uint32_t split)
{
    if (t->priority_max > 0)
        return 0;
    uint32_t all = files->last_story - files->first_story + 1;
    uint32_t count = t->count - split;
    uint32_t recent = files->last_story - t->items[split].story + 1;
    recent = MIN(recent + recent / count, all);
    return portion_evidence((portion){count, MAX(recent, count)}, (portion){split, MAX(all - recent, split)});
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

/* Halfway from the old uses' mean cosine with the cues to that of the new. */
static void place_among_senses(const inquiry *q, const cloud *c, const group *fresh, const group *old,
                               finding *f)
{
    float direction[DIMENSIONS_MAX], means[2] = {0};
    space_embed_cues(q->space, f->cues.items, f->cues.count, direction);
    const group *groups[] = {old, fresh};
    for (size_t g = 0; g < 2; g++)
        for (uint32_t i = 0; i < groups[g]->count; i++)
            means[g] += vector_dot(cloud_vector(c, groups[g]->places[i]), direction, c->dimensions) /
                        (float)groups[g]->count;
    f->threshold = MAX(0.3f * means[0] + 0.7f * means[1], 0.2f);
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
    *k = (cluster){.before = {0, earliest}, .after = {count - earliest, count - earliest}, .threshold = 1};
    memset(k->members + earliest, true, count - earliest);
    return true;
}

bool finding_seek(const inquiry *q, uint32_t term, const cloud *c, finding *out)
{
    const dossier *file = q->files->terms[term];
    const trail *t = &file->trail;
    uint32_t earliest = trail_find_day(t, MAX(q->files->today - RECENT_DAYS, file->settled_day + 1));
    cluster k;
    bool changed = cluster_find(c, MAX(earliest, PAST_USES_MIN), &k) && k.evidence >= EVIDENCE_MIN &&
                   k.after.in >= NEW_USES_MIN;
    if (!changed && (file->introduced || !find_unheard(c, earliest, &k)))
        return false;

    group fresh = {t, .count = 0}, old = {t, .count = 0};
    for (uint32_t i = 0; i < t->count; i++) {
        group *g = i < k.before.all ? &old : k.members[i] ? &fresh : NULL;
        if (g)
            g->places[g->count++] = (uint16_t)i;
    }
    *out = (finding){.term = term,
                     .unheard = !changed,
                     .before = k.before,
                     .after = k.after,
                     .since_day = group_use(&fresh, 0)->day,
                     .latest = *group_use(&fresh, fresh.count - 1),
                     .evidence = k.evidence,
                     .burst = measure_burst(q->files, t, k.before.all)};
    count_spread(q->files, &fresh, out);
    measure_distance(c, &fresh, &old, out);
    measure_tide(q, &k, out);
    wording_compare(q, &fresh, &old, out);
    place_among_senses(q, c, &fresh, &old, out);
    return true;
}
