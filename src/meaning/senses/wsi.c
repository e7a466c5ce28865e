#include "meaning/senses/wsi.h"

#include "base/memory.h"
#include "meaning/senses/changepoint.h"
#include "meaning/senses/collocations.h"
#include "meaning/senses/keywords.h"
#include "meaning/senses/prune.h"
#include "meaning/senses/seeds.h"
#include "meaning/senses/tagger.h"

#include <math.h>

enum { SENSE_WORDS = 12, CONTEXT_WORDS_KEPT = 768, NEAREST_KEPT = 32, BESIDE_KEPT = 512 };
static const float FACET_USES_MIN = 12, FACET_PART_MAX = 0.7f;
static const float MEMBER_MIN = 0.05f;
static const float CONTEXTS_PART = 0.6f; /* How much of a prototype's direction its uses make up. */

/* A use has no sense if it fits worse than all but this part of the sample, and clearly worse than most. */
static const float MISFITS = 0.065f, MISFIT_MARGIN = 2;
static const float FIT_MIN_UNSEEN = 0.5f, FIT_TYPICAL_UNSEEN = 3;

/* A sense has an onset if its clear uses, the better-fitting part, all but begin at one date. */
static const float UNCLEAR_PART = 0.3f, ONSET_EVIDENCE_MIN = 6, STRAYS_MAX = 0.04f;

prototype wsi_prototype(const encoder *e, const mixture *m, const cluster *c, const signature *found)
{
    prototype p = {.size = c->size, .capitals = c->capitals};
    for (size_t i = 0; i < m->uses->count; i++) {
        const use_context *use = &m->uses->items[i];
        for (uint32_t at = 0; c->members[i] >= MEMBER_MIN && at < use->word_count; at++)
            bag_add(&p.contexts, e->lex->hashes[use->words[at]], c->members[i] * m->uses->weights[i][at]);
    }
    bag_close(&p.contexts, found ? CONTEXT_WORDS_KEPT : CONTEXT_WORDS_KEPT / 2);
    for (size_t i = 0; found && i < found->word_count; i++)
        bag_add(&p.signature, e->lex->hashes[found->words[i].id], found->words[i].score);
    bag_close(&p.signature, SIGNATURE_WORDS);
    return p;
}

void wsi_describe(sense *s, const encoder *e, const related_terms *around, const mixture *m, size_t index)
{
    uint32_t words[SENSE_WORDS];
    buffer text = {0};
    for (size_t i = 0, count = keywords_choose(e, around, m, index, words, SENSE_WORDS); i < count; i++)
        buffer_printf(&text, "%s%.*s", i ? " " : "", SPAN_ARGS(lexicon_spelling(e->lex, words[i])));
    free(s->words);
    free(s->phrases);
    s->words = text.data;
    s->phrases = collocations_of(e, m, index);
}

static void note_nearest(lexeme *x, const lexicon *lex, const related_terms *around)
{
    for (size_t i = 0; i < MIN(around->count, NEAREST_KEPT); i++)
        bag_add(&x->nearest, lex->hashes[around->terms[i].id], around->terms[i].score);
    bag_close(&x->nearest, NEAREST_KEPT);
}

static void count_beside(lexeme *x, const encoded_uses *uses)
{
    for (size_t i = 0; i < uses->count; i++) {
        for (int side = 0; side < FLANKS && !uses->items[i].borrowed; side++)
            bag_add(&x->beside[side], uses->items[i].beside[side], 1);
        x->sampled += !uses->items[i].borrowed;
    }
    for (int side = 0; side < FLANKS; side++)
        bag_close(&x->beside[side], BESIDE_KEPT);
}

/* A sense that is met in several subjects has a prototype for each, besides the one for the whole. Its uses
 * in a lesser subject would otherwise fit it too poorly to be given it. */
typedef struct {
    mixture clusters;
    int senses[CLUSTERS_MAX]; /* Beside them. */
} facets;

static void add_facets(lexeme *x, const encoder *e, const cluster *whole, const uint8_t *subjects, facets *f)
{
    mixture *m = &f->clusters;
    float sizes[CLUSTERS_MAX + 1] = {0};
    for (size_t i = 0; i < m->uses->count; i++)
        sizes[subjects[i]] += whole->members[i];
    for (size_t subject = 0; subject < CLUSTERS_MAX && m->count < CLUSTERS_MAX; subject++) {
        if (sizes[subject] < FACET_USES_MIN || sizes[subject] > FACET_PART_MAX * whole->size)
            continue;
        f->senses[m->count] = (int)x->count - 1;
        mixture_add(m, (float[DIMENSIONS_MAX]){0});
        cluster *c = m->clusters[m->count - 1];
        for (size_t i = 0; i < m->uses->count; i++)
            c->members[i] = subjects[i] == subject ? whole->members[i] : 0;
        mixture_estimate(m, c);
        sense_add_prototype(&x->senses[x->count - 1], wsi_prototype(e, m, c, NULL));
    }
}

/* The term's own uses, each with its sense and the fit that it would have had if it were not in the sample.
 */
typedef struct {
    ranked *fits; /* Best first. */
    int *senses;  /* For each use. */
    size_t count;
} cross_validation;

/* The use's cosine with the sense's nearest prototype, if that had been made without it. */
static float cosine_apart(const mixture *m, const cluster *whole, const float *direction, const facets *f,
                          int index, size_t use)
{
    const float *v = encoded_vector(m->uses, use);
    float own_part = vector_dot(v, whole->direction, m->dimensions) - mixture_cosine_apart(m, whole, use);
    float best = vector_dot(v, direction, m->dimensions) - CONTEXTS_PART * own_part;
    for (size_t k = 0; k < f->clusters.count; k++)
        if (f->senses[k] == index)
            best = fmaxf(best, mixture_cosine_apart(m, f->clusters.clusters[k], use));
    return best;
}

/* `order` gives each sense's cluster. */
static cross_validation leave_one_out(const tagger *t, const mixture *m, const ranked *order, const facets *f)
{
    cross_validation v = {NEW(ranked, m->uses->count), NEW(int, m->uses->count), 0};
    float(*directions)[DIMENSIONS_MAX] = memory_zeroed(m->count, sizeof *directions);
    for (size_t k = 0; k < m->count; k++)
        prototype_direction(tagger_encoder(t), tagger_sense(t, k)->prototypes, directions[k]);
    for (uint32_t i = 0; i < m->uses->count; i++) {
        const use_context *use = &m->uses->items[i];
        int index = v.senses[i] = tagger_classify(t, use, encoded_vector(m->uses, i)).nearest;
        if (use->borrowed || !use->word_count || index == SENSE_NONE)
            continue;
        const cluster *c = m->clusters[order[index].id];
        float cosine = cosine_apart(m, c, directions[index], f, index, i);
        v.fits[v.count++] = (ranked){i, tagger_fit_apart(t, use, cosine, c->capitals)};
    }
    free(directions);
    ranked_sort(v.fits, v.count);
    return v;
}

/* A word that goes with any subject, such as "because", fits its own uses loosely, so less is asked of it. */
static void set_bars(lexeme *x, const cross_validation *v)
{
    x->fit_min = FIT_MIN_UNSEEN;
    x->fit_typical = FIT_TYPICAL_UNSEEN;
    if (v->count < USES_ENOUGH)
        return;
    x->fit_typical = v->fits[v->count / 2].score;
    x->fit_min = fminf(v->fits[v->count - 1 - (size_t)(MISFITS * (float)v->count)].score,
                       x->fit_typical - MISFIT_MARGIN);
}

/* Misfits must not vouch for themselves, nor for others like them, by the tokens beside them. */
static void forget_misfits(lexeme *x, const cross_validation *v, const encoded_uses *uses)
{
    for (int side = 0; side < FLANKS; side++) {
        bag_free(&x->beside[side]);
        for (size_t i = 0; i < v->count && v->fits[i].score >= x->fit_min; i++)
            bag_add(&x->beside[side], uses->items[v->fits[i].id].beside[side], 1);
        bag_close(&x->beside[side], BESIDE_KEPT);
    }
}

static int64_t find_onset(const cross_validation *v, const encoded_uses *uses, int index)
{
    size_t members = 0, count = 0;
    for (size_t i = 0; i < v->count; i++)
        members += v->senses[v->fits[i].id] == index;
    size_t clear = members - (size_t)(UNCLEAR_PART * (float)members);
    trial *trials = NEW(trial, v->count);
    for (size_t i = 0; i < v->count; i++) {
        bool is_clear = clear > 0 && v->senses[v->fits[i].id] == index;
        clear -= is_clear;
        if (uses->items[v->fits[i].id].time_s != TIME_NONE)
            trials[count++] = (trial){uses->items[v->fits[i].id].time_s, is_clear};
    }
    changepoint c = changepoint_find(trials, count, TIME_MIN, 1);
    free(trials);
    bool begins = c.evidence >= ONSET_EVIDENCE_MIN && c.before.hits <= STRAYS_MAX * c.after.hits &&
                  c.before.hits * c.after.trials < c.after.hits * c.before.trials;
    return begins ? c.time_s : TIME_NONE;
}

static void calibrate(lexeme *x, const encoder *e, const mixture *m, const ranked *order, const facets *f)
{
    count_beside(x, m->uses);
    tagger *t = tagger_new(e->text, x);
    cross_validation v = leave_one_out(t, m, order, f);
    tagger_free(t);
    set_bars(x, &v);
    if (v.count >= USES_ENOUGH)
        forget_misfits(x, &v, m->uses);
    for (size_t k = 0; k < x->count; k++)
        x->senses[k].onset_s = find_onset(&v, m->uses, (int)k);
    free(v.fits);
    free(v.senses);
}

/* The clusters that have earned a sense, and what was found on the way. */
typedef struct {
    mixture clusters;
    related_terms around;
    signature *signatures;
    uint8_t *subjects;
} clustering;

static lexeme *lexeme_of(const encoder *e, const bag *nearest, const clustering *found)
{
    const mixture *m = &found->clusters;
    facets parts = {.clusters = mixture_new(e->lex, m->uses)};
    ranked order[CLUSTERS_MAX];
    for (uint32_t k = 0; k < m->count; k++)
        order[k] = (ranked){k, m->clusters[k]->own_size + found->signatures[k].weight};
    ranked_sort(order, m->count);
    lexeme *x = lexeme_new(e->spelling);
    for (const ranked *r = order; r < order + m->count; r++) {
        sense *s = lexeme_add(x);
        s->weight = found->signatures[r->id].weight;
        sense_add_prototype(s, wsi_prototype(e, m, m->clusters[r->id], &found->signatures[r->id]));
        add_facets(x, e, m->clusters[r->id], found->subjects, &parts);
        wsi_describe(s, e, &found->around, m, r->id);
    }
    if (e->term == TERM_NONE)
        x->nearest = bag_copy(nearest);
    else
        note_nearest(x, e->lex, &found->around);
    calibrate(x, e, m, order, &parts);
    mixture_free(&parts.clusters);
    return x;
}

static lexeme *induce(const encoder *e, const bag *nearest, const encoded_uses *uses, size_t senses_min)
{
    clustering c = {mixture_new(e->lex, uses), related_gather(e, uses->items, uses->count),
                    NEW(signature, CLUSTERS_MAX), NEW(uint8_t, uses->count)};
    seeds_plant(&c.clusters, e);
    prune(&c.clusters, e, &c.around, INDUCED_SENSES_MAX, c.signatures, c.subjects);
    lexeme *x = c.clusters.count >= senses_min ? lexeme_of(e, nearest, &c) : NULL;
    free(c.subjects);
    free(c.signatures);
    related_free(&c.around);
    mixture_free(&c.clusters);
    return x;
}

lexeme *wsi_induce(const encoder *e, const bag *nearest, const encoded_uses *uses)
{
    return induce(e, nearest, uses, 0);
}

lexeme *wsi_induce_if_ambiguous(const encoder *e, const bag *nearest, const encoded_uses *uses)
{
    return induce(e, nearest, uses, 2);
}
