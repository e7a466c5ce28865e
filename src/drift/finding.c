#include "drift/finding.h"

#include "base/memory.h"
#include "drift/company.h"
#include "drift/frame.h"
#include "drift/verdict.h"
#include "drift/wording.h"

#include <math.h>

enum {
    RECENT_DAYS = 180, /* How far back a change may lie, and so how long thin evidence may gather. */
    STRANGERS_DAYS = 56,
    PAST_USES_MIN = 3,
    NEW_USES_MIN = 4,
    NEAREST = 3,
};
#define EVIDENCE_MIN 5.f
#define COHERENCE_FLOOR 0.02f /* Below this it is noise, and no fit divisor. */
/* The cues were chosen to fit the term's own uses, and fit others of the same subject less well. */
#define TIDE_LENIENCY 0.7f

typedef struct {
    group uses;
    float direction[SPACE_DIMENSIONS]; /* Of their mean, */
    float length;                      /* and its length. */
    float coherence;                   /* The mean cosine of two of them. */
} party;

/* The uses that a cluster compares. */
typedef struct {
    const cloud *cloud;
    party fresh; /* Its later members. */
    party old;   /* All the earlier uses, */
    party other; /* and those of them that are no members. */
} parties;

static void take_mean(const cloud *c, party *p)
{
    cloud_sum(c, &p->uses, p->direction);
    float count = (float)p->uses.count, length = vector_normalise(p->direction, SPACE_DIMENSIONS);
    p->length = length / MAX(count, 1);
    p->coherence = count > 1 ? (length * length - count) / (count * (count - 1)) : 0;
}

static void join(party *p, uint32_t place)
{
    p->uses.places[p->uses.count++] = (uint16_t)place;
}

static parties parties_of(const cloud *c, const cluster *k)
{
    party none = {.uses.trail = c->trail};
    parties p = {c, none, none, none};
    for (uint32_t i = 0; i < c->trail->count; i++) {
        bool is_old = i < k->before.all;
        if (is_old || k->members[i])
            join(is_old ? &p.old : &p.fresh, i);
        if (is_old && !k->members[i])
            join(&p.other, i);
    }
    take_mean(c, &p.fresh);
    take_mean(c, &p.old);
    take_mean(c, &p.other);
    return p;
}

static void rank_uses(const cloud *c, const group *g, const float *direction, ranking *best)
{
    float cosines[TRAIL_USES_MAX];
    cloud_project(c, direction, cosines);
    for (uint32_t i = 0; i < g->count; i++)
        ranking_offer(best, g->places[i], cosines[g->places[i]]);
}

/* Typical uses, from different days and from the text rather than the title where there is a choice. */
static void choose_examples(const cloud *c, const party *p, example_list *out)
{
    ranked items[4 * EXAMPLES_MAX];
    ranking best = {items, COUNT_OF(items), 0};
    rank_uses(c, &p->uses, p->direction, &best);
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

static void measure_distance(const parties *p, finding *f)
{
    float tightness = MAX(p->fresh.coherence, COHERENCE_FLOOR);
    float across = space_dot(p->fresh.direction, p->old.direction) * p->fresh.length * p->old.length;
    f->kinship = across / sqrtf(tightness * MAX(p->old.coherence, COHERENCE_FLOOR));
    f->coherence = p->fresh.coherence;
    f->old_coherence = p->other.coherence;
    ranked items[NEAREST];
    ranking nearest = {items, NEAREST, 0};
    rank_uses(p->cloud, &p->other.uses, p->fresh.direction, &nearest);
    for (size_t i = 0; i < nearest.count; i++)
        f->closeness += items[i].score / (float)nearest.count * p->fresh.length / tightness;
}

static float measure_stir(const dossiers *files, const cue_list *cues, const sighting *first)
{
    float sum = 0, mass = 0;
    for (const ranked *cue = cues->items; cue < cues->items + MIN(cues->count, CUES_MAX / 2); cue++)
        if (files->terms[cue->id]) {
            sum += cue->score * dossiers_growth(files, files->terms[cue->id], first);
            mass += cue->score;
        }
    return mass > 0 ? sum / mass : 0;
}

static void measure_spread(const dossiers *files, const group *fresh, finding *f)
{
    const sighting *first = group_use(fresh, 0);
    f->since_day = first->day;
    f->age_days = (uint32_t)MAX(files->today - first->day, 0);
    f->in_first_year = first->day - files->first_day < 365;
    f->latest = *group_use(fresh, fresh->count - 1);
    f->growth = dossiers_growth(files, files->terms[f->term], first);
    for (uint32_t i = 0; i < fresh->count; i++) {
        const sighting *u = group_use(fresh, i);
        bool is_new_source = true;
        for (uint32_t j = 0; j < i && is_new_source; j++)
            is_new_source = group_use(fresh, j)->source != u->source;
        f->sources += is_new_source;
        f->days += i == 0 || group_use(fresh, i - 1)->day != u->day;
        f->surged += (float)outlets_surged(&files->outlets, u->source) / (float)fresh->count;
    }
}

static void list_stories(const dossiers *files, const group *fresh, story_list *out)
{
    ranked lowest[FINDING_STORIES_MAX];
    ranking best = {lowest, FINDING_STORIES_MAX, 0};
    for (uint32_t i = 0; i < fresh->count; i++)
        ranking_offer(&best, group_use(fresh, i)->story,
                      -trail_rank(group_use(fresh, i)->story, files->seed));
    for (size_t i = 0; i < best.count; i++)
        out->items[out->count++] = lowest[i].id;
}

static void measure_tide(const inquiry *q, const float *direction, finding *f)
{
    portion tides[2] = {{0}};
    const trail *stream = q->stream->trail;
    float cosines[TRAIL_USES_MAX];
    cloud_project(q->stream, direction, cosines);
    for (uint32_t i = 0; i < stream->count; i++) {
        portion *t = &tides[stream->items[i].day >= f->since_day];
        t->all++;
        t->in += cosines[i] >= f->threshold * TIDE_LENIENCY;
    }
    f->old_tide = portion_share(tides[0]);
    f->tide = portion_share(tides[1]);
}

/* The threshold lies between the mean cosines with the cues of the old uses and the new, nearer the new. */
static void place_among_senses(const inquiry *q, const parties *p, finding *f)
{
    float direction[SPACE_DIMENSIONS];
    space_embed_cues(q->space, f->cues.items, f->cues.count, direction);
    float then = space_dot(p->other.direction, direction) * p->other.length,
          now = space_dot(p->fresh.direction, direction) * p->fresh.length;
    f->threshold = MAX(0.3f * then + 0.7f * now, 0.2f);
    measure_tide(q, direction, f);
    const followed_sense *kin =
        roster_nearest(&q->files->terms[f->term]->senses, q->space, direction, f->since_day, &f->kin_cosine);
    if (!kin)
        return;
    f->kin = kin->key;
    f->is_return = kin->key.born && kin->adopted_day < f->since_day && f->kin_cosine >= SAME_SENSE_COSINE;
}

/* The measures that every hopeful finding gets. */
static void measure(const inquiry *q, const parties *p, finding *f)
{
    measure_spread(q->files, &p->fresh.uses, f);
    measure_distance(p, f);
    float own[SPACE_DIMENSIONS];
    space_embed_cues(q->space, &(ranked){f->term, 1}, 1, own);
    f->foreseen = f->weight > 0 ? space_dot(own, p->fresh.direction) : 0;
    f->frame = frame_overlap(q->space, &p->fresh.uses, &p->other.uses);
    wording_compare(q, &p->fresh.uses, &p->old.uses, f);
    f->stir = measure_stir(q->files, &f->cues, group_use(&p->fresh.uses, 0));
}

/* Those that only one which may be reported needs. None of them can raise its score. */
static void complete(const inquiry *q, const parties *p, finding *f)
{
    list_stories(q->files, &p->fresh.uses, &f->stories);
    choose_examples(p->cloud, &p->fresh, &f->new_examples);
    choose_examples(p->cloud, &p->other, &f->old_examples);
    place_among_senses(q, p, f);
    if (!f->unheard)
        f->company =
            company_kept(q->files, q->space, f->term, p->other.direction, p->fresh.direction, f->since_day);
}

/* Puts the cluster's finding in the place of `best` if it is the better one. */
static void consider(const inquiry *q, const cloud *c, const cluster *k, finding *best)
{
    const lexicon *lex = q->space->lex;
    finding f = {.term = best->term,
                 .watched = best->watched,
                 .unheard = k->evidence == 0,
                 .before = k->before,
                 .after = k->after,
                 .evidence = k->evidence,
                 .estrangement = k->estrangement,
                 .burst = dossiers_burst(q->files, q->files->terms[best->term], k->before.all),
                 .per_million = (float)(1e6 * MAX(lex->counts[best->term], 1) / lex->tokens),
                 .weight = q->space->weights[best->term],
                 .subject = k->subject,
                 .form = k->form};
    if (!verdict_is_hopeful(&f))
        return;
    parties p = parties_of(c, k);
    measure(q, &p, &f);
    verdict_give(&f);
    if (verdict_is_notable(&f)) {
        complete(q, &p, &f);
        verdict_give(&f);
    }
    if (verdict_is_notable(&f) != verdict_is_notable(best) ? verdict_is_notable(&f) : f.score > best->score)
        *best = f;
}

/* A term without a past is one cluster, with no evidence. */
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
    if (file->alerted_day == DAY_FIRST)
        return false;
    portion since = {0};
    for (uint32_t i = trail_find_day(&file->trail, file->changed_day); i < k->before.all; i++) {
        since.all++;
        since.in += k->members[i];
    }
    return since.in >= NEW_USES_MIN && portion_evidence(k->after, since) < EVIDENCE_MIN;
}

static bool is_change(const dossier *file, const cluster *k)
{
    return k->evidence >= EVIDENCE_MIN && k->after.in >= NEW_USES_MIN && !is_old_news(file, k);
}

finding finding_seek(const inquiry *q, uint32_t term, bool watched, const cloud *c)
{
    const dossier *file = q->files->terms[term];
    const trail *t = &file->trail;
    uint32_t earliest = trail_find_day(t, MAX(q->files->today - RECENT_DAYS, file->alerted_day + 1));
    finding best = {.term = term, .watched = watched};
    likeness_index index;
    likeness_prepare(&index, c, q->space->lex);
    cluster k = cluster_strongest(&index, MAX(earliest, PAST_USES_MIN));
    if (is_change(file, &k) || (file->alerted_day == DAY_FIRST && find_unheard(c, earliest, &k)))
        consider(q, c, &k, &best);
    uint32_t split = MAX(trail_find_day(t, q->files->today - STRANGERS_DAYS), earliest);
    if (split >= PAST_USES_MIN && split != k.before.all) {
        k = cluster_strangest(&index, split);
        if (is_change(file, &k))
            consider(q, c, &k, &best);
    }
    return best;
}
