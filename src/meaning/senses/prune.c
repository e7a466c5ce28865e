#include "meaning/senses/prune.h"

#include "base/memory.h"
#include "meaning/senses/merge_odds.h"

#include <math.h>

enum { FIRST_STEPS = 4, LATER_STEPS = 2, ROUNDS = 2, WEIGHING_SWEEPS = 30 };

static const float MERGING_ODDS = 1.7f; /* A logarithm, as all odds here are. */

static const float EMPTY_SHARE = 0.006f;
static const float USES_MIN = 4;
static const float DOUBTFUL_SHARE = 0.06f; /* Needed at even odds of being a larger cluster's meaning. */
static const float ECHO_ODDS_MIN = -2;
static const float DOUBT_POWER = 1.2f;
static const float DOMINANCE_ODDS = 3;
static const float MURK_ODDS = 16;
static const float CLARITY_FULL = 0.5f;
static const float CLARITY_MIN = 0.3f;
static const float VAGUENESS_MAX = 0.25f; /* More marks a manner of speaking, not a meaning. */
static const float WEIGHT_MIN = 0.15f;
static const float SHARE_IN_WEIGHT = 0.3f; /* Times the root of the share. */
static const float BARE_WEIGHT_MIN = 0.22f;

typedef struct {
    mixture *mixture;
    const encoder *encoder;
    const related_terms *around;
    signature *signatures; /* Beside the clusters. */
    float *appeals;        /* Beside the related terms. */
    float prior_odds;
    float (*odds)[CLUSTERS_MAX]; /* For each two clusters, that they are one meaning. */
} pruning;

/* Finds a cluster's signature, and its odds with each of the first `others` clusters. */
static void study(const pruning *s, size_t index, const float *cosines, size_t others)
{
    const mixture *m = s->mixture;
    signature_find(&s->signatures[index], s->encoder, s->around, s->appeals, m->clusters[index]->direction,
                   cosines);
    for (size_t k = 0; k < others; k++)
        s->odds[k][index] = s->odds[index][k] = s->prior_odds + merge_odds_of(m, s->signatures, k, index);
}

static void study_all(const pruning *s)
{
    float *cosines = mixture_cosines(s->mixture, s->around->directions, s->around->count);
    for (size_t k = 0; k < s->mixture->count; k++)
        study(s, k, cosines + k * s->around->count, k);
    free(cosines);
}

/* For a cluster that has just left the mixture. */
static void forget(const pruning *s, size_t index)
{
    size_t later = s->mixture->count - index;
    memmove(&s->signatures[index], &s->signatures[index + 1], later * sizeof *s->signatures);
    memmove(&s->odds[index], &s->odds[index + 1], later * sizeof *s->odds);
    for (size_t k = 0; k < s->mixture->count; k++)
        memmove(&s->odds[k][index], &s->odds[k][index + 1], later * sizeof **s->odds);
}

/* Merges the likest two clusters, for as long as they are alike enough. */
static void merge_alike(const pruning *s)
{
    for (mixture *m = s->mixture;;) {
        ranked pair = {0, MERGING_ODDS};
        ranking best = {&pair, 1, 1};
        for (uint32_t b = 1; b < m->count; b++)
            for (uint32_t a = 0; a < b; a++)
                ranking_offer(&best, a * CLUSTERS_MAX + b, s->odds[a][b]);
        if (pair.id == 0)
            return;
        size_t into = pair.id / CLUSTERS_MAX, from = pair.id % CLUSTERS_MAX;
        mixture_merge(m, into, from);
        forget(s, from);
        study(s, into, NULL, m->count);
    }
}

/* Non-negative least squares, by coordinate descent. A cluster is taken halfway between its uses and its
 * signature. */
static void weigh(const pruning *s)
{
    size_t n = s->mixture->dimensions, count = s->mixture->count;
    float *parts = NEW(float, count *n), residual[DIMENSIONS_MAX];
    memcpy(residual, s->encoder->direction, n * sizeof *residual);
    for (size_t k = 0; k < count; k++) {
        vector_add(parts + k * n, 1, s->mixture->clusters[k]->direction, n);
        vector_add(parts + k * n, 1, s->signatures[k].direction, n);
        vector_normalise(parts + k * n, n);
        s->signatures[k].weight = 0;
    }
    for (int sweep = 0; sweep < WEIGHING_SWEEPS; sweep++)
        for (size_t k = 0; k < count; k++) {
            float step = fmaxf(vector_dot(residual, parts + k * n, n), -s->signatures[k].weight);
            s->signatures[k].weight += step;
            vector_add(residual, -step, parts + k * n, n);
        }
    free(parts);
}

/* A sense needs more of the uses the likelier it is to be a mere subject of a larger one, the more of the
 * term one sense explains, and the less clear it is: the main sense's odds and ends gather into large, murky
 * clusters. */
static float share_needed(const pruning *s, size_t index)
{
    const mixture *m = s->mixture;
    float echo = ECHO_ODDS_MIN, heaviest = 0;
    for (size_t k = 0; k < m->count; k++) {
        heaviest = fmaxf(heaviest, s->signatures[k].weight);
        if (m->clusters[k]->size > m->clusters[index]->size)
            echo = fmaxf(echo, s->odds[k][index]);
    }
    float murk = fmaxf(CLARITY_FULL - s->signatures[index].clarity, 0);
    return DOUBTFUL_SHARE *
           expf(DOUBT_POWER * (echo + DOMINANCE_ODDS * (heaviest - 0.5f) + MURK_ODDS * murk));
}

/* How a cluster does in the test that it does worst in. At least 1 passes. */
static float support(const pruning *s, size_t index)
{
    const cluster *c = s->mixture->clusters[index];
    const signature *g = &s->signatures[index];
    float uses = (float)s->mixture->uses->count, clear = g->clarity / CLARITY_MIN;
    if (uses < USES_ENOUGH)
        return fminf(clear, g->weight / BARE_WEIGHT_MIN);
    float attested = fminf(c->own_size / USES_MIN, c->size / (share_needed(s, index) * uses));
    float heavy = (g->weight + SHARE_IN_WEIGHT * sqrtf(c->size / uses)) / WEIGHT_MIN;
    float vivid = (1 - g->vagueness) / (1 - VAGUENESS_MAX);
    return fminf(fminf(clear, vivid), fminf(attested, heavy));
}

/* The cluster with most uses, or else most weight, stays whatever it is like: a word has some meaning. */
static void drop_weak(const pruning *s, size_t limit)
{
    for (mixture *m = s->mixture; m->count > 0;) {
        float standing[CLUSTERS_MAX], weakness[CLUSTERS_MAX];
        weigh(s);
        for (size_t k = 0; k < m->count; k++) {
            standing[k] = m->clusters[k]->own_size + s->signatures[k].weight;
            weakness[k] = -support(s, k);
        }
        weakness[vector_argmax(standing, m->count)] = -INFINITY;
        size_t weakest = vector_argmax(weakness, m->count);
        if (m->count <= limit && weakness[weakest] <= -1)
            return;
        mixture_remove(m, weakest);
        forget(s, weakest);
    }
}

/* Atoms that no use bears out go before they can colour a sense. Most are junk, or have collapsed on the
 * term. */
static void drop_empty(mixture *m)
{
    float largest = 0;
    for (size_t k = 0; k < m->count; k++)
        largest = fmaxf(largest, m->clusters[k]->size);
    float least = fminf(largest, fmaxf(EMPTY_SHARE * (float)m->uses->count, 0.5f));
    for (size_t k = m->count; k-- > 0;)
        if (m->clusters[k]->size < least)
            mixture_remove(m, k);
}

static void note_subjects(const mixture *m, uint8_t *subjects)
{
    memset(subjects, CLUSTERS_MAX, m->uses->count);
    for (size_t k = 0; k < m->count; k++)
        for (size_t i = 0; i < m->uses->count; i++)
            subjects[i] = m->clusters[k]->members[i] > 0.5f ? (uint8_t)k : subjects[i];
}

void prune(mixture *m, const encoder *e, const related_terms *around, size_t limit, signature *signatures,
           uint8_t *subjects)
{
    mixture_fit(m, FIRST_STEPS);
    drop_empty(m);
    note_subjects(m, subjects);
    float odds[CLUSTERS_MAX][CLUSTERS_MAX];
    pruning s = {m,   e, around, signatures, signature_appeals(e, around), merge_odds_prior(e, around, m),
                 odds};
    for (int round = 0; round <= ROUNDS; round++) {
        study_all(&s);
        merge_alike(&s);
        drop_weak(&s, limit);
        if (round < ROUNDS)
            mixture_fit(m, LATER_STEPS);
    }
    free(s.appeals);
}
