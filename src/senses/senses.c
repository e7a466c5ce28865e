#include "senses/senses.h"

#include "base/memory.h"
#include "senses/seeds.h"
#include "senses/sense_id.h"
#include "senses/winnow.h"
#include "senses/wording.h"

#include <math.h>

enum { BORN_MAX = 8 };
_Static_assert(BORN_MAX + SEEDS_MAX <= CLUSTERS_MAX && BORN_MAX + 1 <= SENSES_MAX,
               "every cluster needs a place");

static const float GIST_IN_TAGGING = 0.7f; /* Beside the mean of a sense's uses, which may be few. */
static const float DOUBT = 0.6f;           /* Tempers the mixture's chances into a fair confidence. */
static const float FIT_SHARPNESS = 20;

/* A use has no sense if it fits less than half as well as the worst 4% of the sample do, and clearly worse.
 */
static const float MISFITS_MAX = 0.04f;
static const float MISFIT_PART = 0.5f, MISFIT_MARGIN = 0.03f;
static const float FIT_MIN_HIGH = 0.25f, FIT_MIN_UNSEEN = 0.06f;

static const float BORN_ATOM_COSINE =
    0.45f; /* An atom that is further from a born sense has not caught up. */
static const float RUNNER_UP_PART = 0.55f;

struct senses {
    lens lens;
    float fit_min; /* A use that is no nearer than this to any sense has none. */
    size_t count;
    sense items[SENSES_MAX];
    prototype *models; /* Beside them. */
};

/* What senses_find works with. */
typedef struct {
    mixture mixture;
    circle around;
    leanings near;
    gist gists[CLUSTERS_MAX];
} workings;

static void plant_born(mixture *m, const lens *l, const born_sense *born, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t newer = 0;
        for (size_t other = 0; other < count; other++)
            newer += born[other].number > born[i].number;
        float direction[DIMENSIONS_MAX];
        lens_embed_cues(l, born[i].cues, born[i].cue_count, direction);
        if (newer < BORN_MAX && m->count < BORN_MAX && vector_dot(direction, direction, m->dimensions) > 0)
            mixture_add(m, direction, born[i].number);
    }
}

/* The cluster nearest to an atom, and their cosine. */
static ranked owner_of(const mixture *m, const float *atom)
{
    ranked owner = {0};
    ranking best = {&owner, 1, 0};
    for (uint32_t k = 0; k < m->count; k++)
        ranking_offer(&best, k, vector_dot(atom, m->clusters[k]->model.direction, m->dimensions));
    return owner;
}

/* Lists the atoms nearest to both the sense and the term. The first gives the id, and is chosen among them by
 * where they were first published: atoms move, and near twins would otherwise take turns. */
static void list_atoms(sense *out, const lens *l, const workings *w, size_t index)
{
    const lexicon *lex = l->lex;
    ranked own[SENSE_ATOMS_MAX];
    ranking best = {own, SENSE_ATOMS_MAX, 0};
    for (const ranked *atom = w->near.atoms; atom < w->near.atoms + w->near.count; atom++) {
        ranked owner = owner_of(&w->mixture, lexicon_atom(lex, atom->id));
        if (owner.id == index && (!out->born || owner.score >= BORN_ATOM_COSINE))
            ranking_offer(&best, atom->id, owner.score + atom->score);
    }
    const float *centre = w->mixture.clusters[index]->model.direction;
    while (out->atom_count < best.count && own[out->atom_count].score >= RUNNER_UP_PART * own[0].score)
        out->atom_count++;
    for (ranked *atom = own; atom < own + out->atom_count; atom++) {
        const float *anchor = lex->atom_anchors + (size_t)atom->id * lex->dimensions;
        atom->score =
            vector_dot(anchor, centre, lex->dimensions) + vector_dot(anchor, l->direction, lex->dimensions);
    }
    ranked_sort(own, out->atom_count);
    for (size_t i = 0; i < out->atom_count; i++)
        out->atoms[i] = lex->atom_ids[own[i].id];
}

static void name_sense(sense *s, const lens *l)
{
    buffer label = {0};
    buffer_append(&label, "", 0);
    for (size_t i = 0; i < MIN(s->word_count, SENSE_LABEL_WORDS); i++)
        buffer_printf(&label, "%s%.*s", i ? ", " : "", SPAN_ARGS(lexicon_spelling(l->lex, s->words[i])));
    s->label = label.data;
    s->id = sense_id_spell(lexicon_spelling(l->lex, l->term), s->born ? s->born : s->atoms[0], s->born != 0);
}

/* Adds a cluster as the next sense, unless it has neither a birth nor an atom to be known by. */
static void adopt(senses *s, const workings *w, size_t index)
{
    const cluster *c = w->mixture.clusters[index];
    sense item = {.born = c->born, .weight = w->gists[index].weight};
    list_atoms(&item, &s->lens, w, index);
    if (!item.born && !item.atom_count)
        return;
    item.word_count =
        (uint32_t)wording_choose(&s->lens, &w->around, &w->mixture, index, item.words, SENSE_WORDS);
    name_sense(&item, &s->lens);

    prototype *model = &s->models[s->count];
    *model = c->model;
    vector_add(model->direction, GIST_IN_TAGGING, w->gists[index].direction, w->mixture.dimensions);
    vector_normalise(model->direction, w->mixture.dimensions);
    s->items[s->count++] = item;
}

static tagging tag_vector(const senses *s, const float *v, casing typed)
{
    tagging t = {SENSE_NONE, 1, 0, {0}};
    size_t n = s->lens.lex->dimensions;
    if (s->count == 0)
        return t;
    float fits[SENSES_MAX];
    for (size_t k = 0; k < s->count; k++) {
        fits[k] = vector_dot(v, s->models[k].direction, n);
        t.chances[k] = DOUBT * prototype_score(&s->models[k], fits[k], typed);
    }
    scores_to_chances(t.chances, s->count);
    size_t best = vector_argmax(t.chances, s->count);
    t.fit = fits[vector_argmax(fits, s->count)];
    float some_fits = 1 / (1 + expf(FIT_SHARPNESS * (s->fit_min - t.fit)));
    if (!(vector_dot(v, v, n) > 0))
        return t;
    if (t.fit > s->fit_min)
        t.index = (int)best;
    t.confidence = t.index == SENSE_NONE ? 1 - some_fits : some_fits * t.chances[best];
    return t;
}

/* A word that goes with any subject, such as "because", fits its own uses loosely, so less is asked of it. */
static void set_fit_min(senses *s, const mixture *m)
{
    size_t misfits = (size_t)(MISFITS_MAX * (float)m->use_count) + 1;
    ranking worst = {NEW(ranked, misfits), misfits, 0};
    for (uint32_t i = 0; i < m->use_count; i++) {
        float fit = tag_vector(s, mixture_use(m, i), m->uses[i].typed).fit;
        if (fit != 0)
            ranking_offer(&worst, i, -fit);
    }
    s->fit_min = FIT_MIN_UNSEEN;
    if (m->use_count >= USES_ENOUGH && worst.count) {
        float poor = -worst.items[worst.count - 1].score;
        s->fit_min = fminf(fminf(MISFIT_PART * poor, poor - MISFIT_MARGIN), FIT_MIN_HIGH);
    }
    free(worst.items);
}

static void count_shares(senses *s, const mixture *m)
{
    float total = 0;
    for (size_t i = 0; i < m->use_count; i++) {
        int index = tag_vector(s, mixture_use(m, i), m->uses[i].typed).index;
        if (index != SENSE_NONE && !m->uses[i].borrowed)
            s->items[index].uses++;
    }
    for (sense *item = s->items; item < s->items + s->count; item++)
        total += item->share = m->own_count ? (float)item->uses : item->weight * item->weight;
    for (sense *item = s->items; item < s->items + s->count && total > 0; item++)
        item->share /= m->own_count ? (float)m->own_count : total;
}

static void sort_by_share(senses *s)
{
    ranked order[SENSES_MAX];
    sense *items = COPY(s->items, s->count);
    prototype *models = s->models;
    s->models = NEW(prototype, s->count);
    for (uint32_t k = 0; k < s->count; k++)
        order[k] = (ranked){k, items[k].share};
    ranked_sort(order, s->count);
    for (size_t k = 0; k < s->count; k++) {
        s->items[k] = items[order[k].id];
        s->models[k] = models[order[k].id];
    }
    free(items);
    free(models);
}

senses *senses_find(const lexicon *lex, uint32_t term, const context *uses, size_t use_count,
                    const born_sense *born, size_t born_count)
{
    senses *s = NEW(senses, 1);
    lens_focus(&s->lens, lex, term);
    workings *w = NEW(workings, 1);
    w->mixture = mixture_new(&s->lens, uses, use_count);
    w->around = circle_gather(&s->lens, uses, use_count);
    w->near = leanings_of(&s->lens);

    plant_born(&w->mixture, &s->lens, born, born_count);
    seeds_plant(&w->mixture, &s->lens, w->near);
    winnow(&w->mixture, &s->lens, &w->around, SENSES_MAX, w->gists);

    s->models = NEW(prototype, w->mixture.count);
    for (size_t k = 0; k < w->mixture.count; k++)
        adopt(s, w, k);
    set_fit_min(s, &w->mixture);
    count_shares(s, &w->mixture);
    sort_by_share(s);

    mixture_free(&w->mixture);
    circle_free(&w->around);
    free(w->near.atoms);
    free(w);
    return s;
}

void senses_free(senses *s)
{
    if (!s)
        return;
    for (size_t k = 0; k < s->count; k++) {
        free((char *)s->items[k].id);
        free((char *)s->items[k].label);
    }
    free(s->models);
    free(s);
}

size_t senses_count(const senses *s)
{
    return s->count;
}

const sense *senses_get(const senses *s, size_t index)
{
    return &s->items[index];
}

tagging senses_tag(const senses *s, const context *use)
{
    float v[DIMENSIONS_MAX];
    lens_embed(&s->lens, use, v);
    return tag_vector(s, v, use->typed);
}
