#include "senses/winnow.h"

#include "base/memory.h"

#include <math.h>

enum { FIRST_STEPS = 4, LATER_STEPS = 2, ROUNDS = 2, WEIGHING_SWEEPS = 30, LEADING_WORDS = 3 };

/* A gist word scores its cosine with the cluster, times these powers of its cosine with the term and of its
 * count. Rarer words are more particular about the sense. */
static const float KINSHIP_POWER = 0.7f;
static const float COUNT_POWER = -0.05f;

static const float LIKENESS_MIN = 0.45f;
static const float GIST_PART = 0.8f;
static const float GIST_LEAD_MAX = 0.12f; /* Over the cosine of the uses, which a main sense cannot colour. */
static const float SHARED_WORD_BONUS = 0.17f;
static const float BARE_ATOM_BONUS = 0.2f; /* Atoms are learned to differ, even where they mean the same. */
static const float CAUGHT_UP_COSINE = 0.6f;

static const float EMPTY_SHARE = 0.006f;
static const float USES_MIN = 4;
static const float CLARITY_MIN = 0.35f;
static const float VAGUENESS_MAX = 0.45f; /* More marks a manner of speaking, not a meaning. */
static const float WEIGHT_MIN = 0.15f;
static const float SHARE_IN_WEIGHT = 0.3f; /* Times the root of the share. */
static const float BARE_WEIGHT_MIN = 0.22f;

typedef struct {
    mixture *mixture;
    const lens *lens;
    const circle *around;
    gist *gists;    /* Beside the clusters. */
    float *appeals; /* For each term of the circle, what its cosine with a cluster is multiplied by. */
} sieve;

static float *find_appeals(const lens *l, const circle *around)
{
    const lexicon *lex = l->lex;
    float *appeals = NEW(float, around->count);
    for (size_t i = 0; i < around->count; i++) {
        ranked word = around->terms[i];
        if (word.score > 0 && !(lex->kinds[word.id] & ~lex->kinds[l->term]))
            appeals[i] = powf(word.score, KINSHIP_POWER) * powf(1 + lex->counts[word.id], COUNT_POWER);
    }
    return appeals;
}

static void find_gist(const sieve *s, size_t index)
{
    size_t n = s->mixture->dimensions;
    const float *centre = s->mixture->clusters[index]->model.direction;
    gist *g = &s->gists[index];
    ranking best = {g->words, GIST_WORDS, 0};
    for (uint32_t i = 0; i < s->around->count; i++) {
        float cosine = s->appeals[i] > 0 ? vector_dot(s->around->directions + i * n, centre, n) : 0;
        if (cosine > 0)
            ranking_offer(&best, i, s->appeals[i] * cosine);
    }
    g->word_count = best.count;
    g->clarity = g->vagueness = 0;
    memset(g->direction, 0, n * sizeof *g->direction);
    for (const ranked *word = g->words; word < g->words + g->word_count; word++) {
        vector_add(g->direction, word->score, s->around->directions + word->id * n, n);
        g->clarity += word->score / s->appeals[word->id] / (float)g->word_count;
        g->vagueness += lens_finds_vague(s->lens, s->around->terms[word->id].id) / (float)g->word_count;
    }
    if (!(vector_normalise(g->direction, n) > 0))
        memcpy(g->direction, centre, n * sizeof *centre);
}

static void find_gists(const sieve *s)
{
    for (size_t k = 0; k < s->mixture->count; k++)
        find_gist(s, k);
}

/* For a cluster that has just left the mixture. */
static void forget_gist(const sieve *s, size_t index)
{
    memmove(&s->gists[index], &s->gists[index + 1], (s->mixture->count - index) * sizeof *s->gists);
}

static float cluster_cosine(const mixture *m, size_t a, size_t b)
{
    return vector_dot(m->clusters[a]->model.direction, m->clusters[b]->model.direction, m->dimensions);
}

/* Two clusters are one sense if the same words could stand for the term in both, as another season's name
 * does for a season whether the subject is weather or war. */
static float likeness(const sieve *s, size_t a, size_t b)
{
    const gist *g = &s->gists[a], *h = &s->gists[b];
    float uses = cluster_cosine(s->mixture, a, b);
    float alike =
        GIST_PART * vector_dot(g->direction, h->direction, s->mixture->dimensions) + (1 - GIST_PART) * uses;
    alike =
        s->mixture->use_count < USES_ENOUGH ? alike + BARE_ATOM_BONUS : fminf(alike, uses + GIST_LEAD_MAX);
    for (size_t i = 0; i < MIN(g->word_count, LEADING_WORDS); i++)
        for (size_t j = 0; j < MIN(h->word_count, LEADING_WORDS); j++)
            if (g->words[i].id == h->words[j].id)
                alike += SHARED_WORD_BONUS / sqrtf((float)((i + 1) * (j + 1)));
    return alike;
}

/* Merges the likest two clusters that are not born, for as long as they are alike enough. */
static void merge_alike(const sieve *s)
{
    for (mixture *m = s->mixture;;) {
        ranked pair = {0, LIKENESS_MIN};
        ranking best = {&pair, 1, 1};
        for (uint32_t b = 1; b < m->count; b++)
            for (uint32_t a = 0; a < b; a++)
                if (!m->clusters[a]->born && !m->clusters[b]->born)
                    ranking_offer(&best, a * CLUSTERS_MAX + b, likeness(s, a, b));
        if (pair.id == 0)
            return;
        size_t into = pair.id / CLUSTERS_MAX, from = pair.id % CLUSTERS_MAX;
        mixture_merge(m, into, from);
        forget_gist(s, from);
        find_gist(s, into);
    }
}

/* A born sense takes over each atom that has caught up with it. */
static void feed_born(mixture *m)
{
    for (size_t from = m->count; from-- > 0;) {
        ranked nearest = {0, CAUGHT_UP_COSINE};
        ranking best = {&nearest, 1, 1};
        for (uint32_t into = 0; into < m->count && !m->clusters[from]->born; into++)
            if (m->clusters[into]->born)
                ranking_offer(&best, into, cluster_cosine(m, into, from));
        if (nearest.score > CAUGHT_UP_COSINE)
            mixture_merge(m, nearest.id, from);
    }
}

/* Non-negative least squares, by coordinate descent. A cluster is taken halfway between its uses and its
 * gist. */
static void weigh(const sieve *s)
{
    size_t n = s->mixture->dimensions, count = s->mixture->count;
    float *parts = NEW(float, count *n), residual[DIMENSIONS_MAX];
    memcpy(residual, s->lens->direction, n * sizeof *residual);
    for (size_t k = 0; k < count; k++) {
        vector_add(parts + k * n, 1, s->mixture->clusters[k]->model.direction, n);
        vector_add(parts + k * n, 1, s->gists[k].direction, n);
        vector_normalise(parts + k * n, n);
        s->gists[k].weight = 0;
    }
    for (int sweep = 0; sweep < WEIGHING_SWEEPS; sweep++)
        for (size_t k = 0; k < count; k++) {
            float step = fmaxf(vector_dot(residual, parts + k * n, n), -s->gists[k].weight);
            s->gists[k].weight += step;
            vector_add(residual, -step, parts + k * n, n);
        }
    free(parts);
}

/* A sense unlike any other needs 1% of the uses. It needs several times as many if it resembles a heavier
 * one, or if one sense explains most of the term, since it is then more likely to be a mere subject of that
 * sense. */
static float share_needed(const sieve *s, size_t index)
{
    float echo = 0.1f, heaviest = 0;
    for (size_t k = 0; k < s->mixture->count; k++) {
        heaviest = fmaxf(heaviest, s->gists[k].weight);
        if (s->gists[k].weight > s->gists[index].weight)
            echo = fmaxf(echo, likeness(s, k, index));
    }
    return 0.01f * expf(6 * (echo - 0.2f) + 3 * (heaviest - 0.5f));
}

/* How a cluster does in the test that it does worst in. At least 1 passes. */
static float support(const sieve *s, size_t index)
{
    const cluster *c = s->mixture->clusters[index];
    const gist *g = &s->gists[index];
    float uses = (float)s->mixture->use_count, clear = g->clarity / CLARITY_MIN;
    if (c->born)
        return INFINITY;
    if (uses < USES_ENOUGH)
        return fminf(clear, g->weight / BARE_WEIGHT_MIN);
    float attested = c->model.size / fmaxf(USES_MIN, share_needed(s, index) * uses);
    float heavy = (g->weight + SHARE_IN_WEIGHT * sqrtf(c->model.size / uses)) / WEIGHT_MIN;
    float vivid = (1 - g->vagueness) / (1 - VAGUENESS_MAX);
    return fminf(fminf(clear, vivid), fminf(attested, heavy));
}

/* The cluster with most uses, or else most weight, stays whatever it is like: a word has some meaning. */
static void drop_weak(const sieve *s, size_t limit)
{
    for (mixture *m = s->mixture; m->count > 0;) {
        float standing[CLUSTERS_MAX], weakness[CLUSTERS_MAX];
        weigh(s);
        for (size_t k = 0; k < m->count; k++) {
            standing[k] = m->clusters[k]->model.size + s->gists[k].weight;
            weakness[k] = -support(s, k);
        }
        weakness[vector_argmax(standing, m->count)] = -INFINITY;
        size_t weakest = vector_argmax(weakness, m->count);
        if (m->count <= limit && weakness[weakest] <= -1)
            return;
        mixture_remove(m, weakest);
        forget_gist(s, weakest);
    }
}

/* Atoms that no use bears out go before they can colour a sense. Most are junk, or have collapsed on the
 * term. */
static void drop_empty(mixture *m)
{
    float largest = 0;
    for (size_t k = 0; k < m->count; k++)
        largest = fmaxf(largest, m->clusters[k]->model.size);
    float least = fminf(largest, fmaxf(EMPTY_SHARE * (float)m->use_count, 0.5f));
    for (size_t k = m->count; k-- > 0;)
        if (!m->clusters[k]->born && m->clusters[k]->model.size < least)
            mixture_remove(m, k);
}

void winnow(mixture *m, const lens *l, const circle *around, size_t limit, gist *gists)
{
    sieve s = {m, l, around, gists, find_appeals(l, around)};
    mixture_fit(m, FIRST_STEPS);
    drop_empty(m);
    for (int round = 0; round <= ROUNDS; round++) {
        feed_born(m);
        find_gists(&s);
        merge_alike(&s);
        drop_weak(&s, limit);
        if (round < ROUNDS)
            mixture_fit(m, LATER_STEPS);
    }
    free(s.appeals);
}
