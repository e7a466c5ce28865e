#include "meaning/senses/taught_sense.h"

#include "base/memory.h"
#include "meaning/senses/wsi.h"

#include <math.h>

enum { STEPS = 2 };
static const float SENTENCE_USES = 6;     /* What one taught sentence counts for. */
static const float SIGNATURE_PART = 0.7f; /* Of the seed, beside the sentences. */

/* The sentences are a fair draw from a sense if most have it, they fit it nearly as well as its uses do, and
 * their cluster wins most of those or they are no more like each other than like those. */
static const float HOST_VOTES_MIN = 0.6f, HOST_COSINE_PART = 0.75f, HOST_TAKEN_PART = 0.5f;
static const float LIKENESS_MAX = 1.5f;

typedef struct {
    mixture mixture; /* A cluster for each standing sense, then the lesson's. */
    const encoded_uses *uses;
    size_t first_taught;
    tagging *tags;
    cluster *taught;
} example_fit;

static void seat_senses(example_fit *c, const tagger *t)
{
    for (size_t i = 0; i < c->uses->count; i++)
        c->tags[i] = tagger_classify(t, &c->uses->items[i], encoded_vector(c->uses, i));
    for (size_t k = 0; k < tagger_count(t); k++) {
        mixture_add(&c->mixture, tagger_direction(t, k));
        for (size_t i = 0; i < c->first_taught; i++)
            c->mixture.clusters[k]->members[i] = c->tags[i].index == (int)k;
        mixture_estimate(&c->mixture, c->mixture.clusters[k]);
    }
}

static void hold_sentences(const example_fit *c)
{
    for (size_t k = 0; k < c->mixture.count; k++) {
        cluster *one = c->mixture.clusters[k];
        for (size_t i = c->first_taught; i < c->uses->count; i++)
            one->members[i] = one == c->taught ? SENTENCE_USES : 0;
        mixture_estimate(&c->mixture, one);
    }
}

static void grow_cluster(example_fit *c, const encoder *e, const related_terms *around, signature *found)
{
    size_t n = c->uses->dimensions;
    float seed[DIMENSIONS_MAX] = {0}, *appeals = signature_appeals(e, around);
    for (size_t i = c->first_taught; i < c->uses->count; i++)
        vector_add(seed, 1, encoded_vector(c->uses, i), n);
    vector_normalise(seed, n);
    signature_find(found, e, around, appeals, seed, NULL);
    vector_add(seed, SIGNATURE_PART, found->direction, n);
    vector_normalise(seed, n);
    mixture_add(&c->mixture, seed);
    c->taught = c->mixture.clusters[c->mixture.count - 1];
    hold_sentences(c);
    for (int step = 0; step < STEPS; step++) {
        mixture_fit(&c->mixture, 1);
        hold_sentences(c);
    }
    signature_find(found, e, around, appeals, c->taught->direction, NULL);
    free(appeals);
}

static bool is_fair_draw(const example_fit *c, const tagger *t, int index)
{
    size_t n = c->uses->dimensions;
    float sums[2][DIMENSIONS_MAX] = {{0}}, counts[2] = {0}, votes = 0, taken = 0, squares = 0;
    for (size_t i = 0; i < c->uses->count; i++) {
        bool is_taught = i >= c->first_taught, has_it = c->tags[i].nearest == index;
        const float *v = encoded_vector(c->uses, i);
        if (!is_taught && !has_it)
            continue;
        vector_add(sums[is_taught], 1, v, n);
        counts[is_taught]++;
        votes += is_taught && has_it;
        taken += is_taught ? 0 : c->taught->members[i];
        squares += is_taught ? vector_dot(v, v, n) : 0;
    }
    if (votes < HOST_VOTES_MIN * counts[1] || counts[0] == 0)
        return false;
    const float *host = tagger_direction(t, (size_t)index);
    float across = vector_dot(sums[0], sums[1], n) / (counts[0] * counts[1]);
    float within = (vector_dot(sums[1], sums[1], n) - squares) / fmaxf(counts[1] * (counts[1] - 1), 1);
    return taken >= HOST_TAKEN_PART * counts[0] ||
           (vector_dot(sums[1], host, n) / counts[1] >=
                HOST_COSINE_PART * vector_dot(sums[0], host, n) / counts[0] &&
            within <= LIKENESS_MAX * across);
}

static int find_host(const example_fit *c, const lexeme *x, const tagger *t)
{
    for (size_t k = 0; k < tagger_count(t); k++)
        if (!lexeme_name(x, tagger_place(t, k)) && is_fair_draw(c, t, (int)k))
            return tagger_place(t, k);
    return SENSE_NONE;
}

static float turn_of(const prototype *p)
{
    float turn = 0;
    for (size_t i = 0; p->kind == PROTOTYPE_TAUGHT && i < p->remembered.count; i++)
        turn = fmaxf(turn, p->remembered.items[i].weight);
    return turn;
}

/* Finds the latest lesson of a standing sense, or with SENSE_NONE of any. Gives its turn, or 0. */
static float latest_lesson(const lexeme *x, int root, int *place, size_t *index)
{
    float latest = 0;
    for (int k = 0; k < (int)x->count; k++) {
        for (size_t i = 0; i < x->senses[k].prototype_count; i++) {
            float turn = turn_of(&x->senses[k].prototypes[i]);
            if (turn > latest && (root == SENSE_NONE || lexeme_root(x, k) == root)) {
                latest = turn;
                *place = k;
                *index = i;
            }
        }
    }
    return latest;
}

static prototype make_prototype(const example_fit *c, const lexeme *x, const encoder *e,
                                const signature *found)
{
    prototype p = wsi_prototype(e, &c->mixture, c->taught, found);
    p.kind = PROTOTYPE_TAUGHT;
    for (size_t i = c->first_taught; i < c->uses->count; i++)
        bag_add(&p.remembered, c->uses->items[i].fingerprint, 1);
    prototype_settle_memory(&p, fmaxf(latest_lesson(x, SENSE_NONE, &(int){0}, &(size_t){0}), TURN_SEEN) + 1);
    return p;
}

int taught_sense_teach(lexeme *x, const encoder *e, const encoded_uses *uses, size_t taught_count, int place)
{
    example_fit c = {mixture_new(e->lex, uses), uses, uses->count - taught_count,
                     .tags = NEW(tagging, uses->count)};
    related_terms around = related_gather(e, uses->items, uses->count);
    signature found;
    tagger *t = tagger_new(e->text, x);
    seat_senses(&c, t);
    grow_cluster(&c, e, &around, &found);
    if (place == SENSE_NONE)
        place = find_host(&c, x, t);
    tagger_free(t);

    if (place == SENSE_NONE && lexeme_standing(x) < SENSES_MAX) {
        place = (int)x->count;
        lexeme_add(x)->is_taught_whole = true;
        wsi_describe(&x->senses[place], e, &around, &c.mixture, c.mixture.count - 1);
    }
    if (place != SENSE_NONE) {
        prototype p = make_prototype(&c, x, e, &found);
        p.gave_name = !lexeme_name(x, place);
        sense_add_prototype(&x->senses[place], p);
    }
    related_free(&around);
    mixture_free(&c.mixture);
    free(c.tags);
    return place;
}

static int nearest_other(const lexeme *x, const background *text, int place)
{
    tagger *t = tagger_new(text, x);
    size_t own = (size_t)tagger_index(t, place);
    ranked nearest = {0};
    ranking best = {&nearest, 1, 0};
    for (uint32_t k = 0; k < tagger_count(t); k++)
        if (k != own)
            ranking_offer(
                &best, k,
                vector_dot(tagger_direction(t, own), tagger_direction(t, k), text->lex->dimensions));
    int other = best.count ? tagger_place(t, nearest.id) : SENSE_NONE;
    tagger_free(t);
    return other;
}

bool taught_sense_undo(lexeme *x, const background *text, int root)
{
    int place = root;
    size_t index = 0;
    if (!(latest_lesson(x, root, &place, &index) > 0))
        return false;
    int other = nearest_other(x, text, root);
    sense *s = &x->senses[place];
    bool gave_name = s->prototypes[index].gave_name;
    sense_remove_prototype(s, index);
    bool ends = s->is_taught_whole && !sense_has_prototype(s, PROTOTYPE_TAUGHT);
    if (gave_name || ends) {
        free(s->name);
        s->name = NULL;
    }
    if (!ends)
        return true;
    while (s->prototype_count)
        sense_remove_prototype(s, 0);
    if (place == root && !lexeme_holds_others(x, root)) {
        s->successor = other;
        s->merge_is_untold = other != SENSE_NONE;
    }
    return true;
}
