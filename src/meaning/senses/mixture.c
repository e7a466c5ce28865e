#include "meaning/senses/mixture.h"

#include "base/memory.h"

#include <assert.h>
#include <math.h>

static const float TETHER_USES = 6;
static const float CONCENTRATION = 25;
static const float SIZE_POWER =
    0.7f; /* Below 1, since the text to tag may favour other senses than the sample. */
static const float OUTSIDE_COSINE = 0.25f;
static const float CASING_NOISE = 0.12f; /* Names in lower case, and plain words in titles of works. */

mixture mixture_new(const lexicon *lex, const encoded_uses *uses)
{
    size_t capital = 0, known = 0;
    mixture m = {uses, lex->dimensions, .flanks = NEW(bigram_pair, uses->count)};
    bigrams_gather(&m.beside, lex, uses->items, uses->count);
    for (size_t i = 0; i < uses->count; i++) {
        m.flanks[i] = bigrams_find(&m.beside, &uses->items[i]);
        capital += uses->items[i].typed == CASING_CAPITAL;
        known += uses->items[i].typed != CASING_UNKNOWN;
    }
    m.capitals = ((float)capital + 0.5f) / (float)(known + 1);
    return m;
}

void mixture_free(mixture *m)
{
    while (m->count)
        mixture_remove(m, m->count - 1);
    free(m->flanks);
    *m = (mixture){0};
}

void mixture_estimate(const mixture *m, cluster *c)
{
    float capital = 2 * m->capitals, known = 2;
    memcpy(c->direction, c->tether, m->dimensions * sizeof *c->tether);
    memset(c->bigram_uses, 0, sizeof c->bigram_uses);
    c->size = c->own_size = 0;
    for (size_t i = 0; i < m->uses->count; i++) {
        float part = c->members[i];
        if (part < 1e-3f)
            continue;
        vector_add(c->direction, part, encoded_vector(m->uses, i), m->dimensions);
        c->size += part;
        c->own_size += m->uses->items[i].borrowed ? 0 : part;
        for (size_t side = 0; part > 0.5f && side < 2; side++)
            c->bigram_uses[m->flanks[i].sides[side]]++;
        capital += m->uses->items[i].typed == CASING_CAPITAL ? part : 0;
        known += m->uses->items[i].typed != CASING_UNKNOWN ? part : 0;
    }
    c->length = vector_normalise(c->direction, m->dimensions);
    c->capitals = capital / known;
}

void mixture_add(mixture *m, const float *direction)
{
    assert(m->count < CLUSTERS_MAX);
    cluster *c = m->clusters[m->count++] = NEW(cluster, 1);
    c->members = NEW(float, m->uses->count);
    vector_add(c->tether, TETHER_USES, direction, m->dimensions);
    mixture_estimate(m, c);
}

void mixture_remove(mixture *m, size_t index)
{
    free(m->clusters[index]->members);
    free(m->clusters[index]);
    for (m->count--; index < m->count; index++)
        m->clusters[index] = m->clusters[index + 1];
}

void mixture_merge(mixture *m, size_t into, size_t from)
{
    cluster *kept = m->clusters[into], *lost = m->clusters[from];
    vector_add(kept->members, 1, lost->members, m->uses->count);
    vector_add(kept->tether, 1, lost->tether, m->dimensions);
    mixture_estimate(m, kept);
    mixture_remove(m, from);
}

float casing_odds(float capitals, casing typed)
{
    float capital = CASING_NOISE + (1 - 2 * CASING_NOISE) * capitals;
    return typed == CASING_UNKNOWN ? 0 : logf(2 * (typed == CASING_CAPITAL ? capital : 1 - capital));
}

float cluster_score(float cosine, float size, float capitals, casing typed)
{
    return CONCENTRATION * cosine + SIZE_POWER * log1pf(size) + casing_odds(capitals, typed);
}

void scores_to_chances(float *scores, size_t count)
{
    float best = scores[vector_argmax(scores, count)], total = 0;
    for (size_t k = 0; k < count; k++)
        total += scores[k] = expf(scores[k] - best);
    vector_scale(scores, 1 / total, count);
}

static float cosine_without(const cluster *c, size_t use, float cosine)
{
    float product = c->length * cosine, part = c->members[use];
    return (product - part) / sqrtf(MAX(c->length * c->length - 2 * part * product + part * part, 1e-6f));
}

float mixture_cosine_apart(const mixture *m, const cluster *c, size_t use)
{
    return cosine_without(c, use, vector_dot(encoded_vector(m->uses, use), c->direction, m->dimensions));
}

float *mixture_cosines(const mixture *m, const float *vectors, size_t count)
{
    size_t n = m->dimensions;
    float *directions = NEW(float, m->count *n), *cosines = NEW(float, m->count *count);
    for (size_t k = 0; k < m->count; k++)
        memcpy(directions + k * n, m->clusters[k]->direction, n * sizeof *directions);
    vector_products(cosines, directions, m->count, vectors, count, n);
    free(directions);
    return cosines;
}

static void assign_uses(mixture *m)
{
    float *cosines = mixture_cosines(m, m->uses->vectors, m->uses->count), priors[CASINGS][CLUSTERS_MAX];
    for (casing typed = 0; typed < CASINGS; typed++)
        for (size_t k = 0; k < m->count; k++)
            priors[typed][k] = cluster_score(0, m->clusters[k]->size, m->clusters[k]->capitals, typed);
    for (size_t i = 0; i < m->uses->count; i++) {
        float scores[CLUSTERS_MAX + 1];
        for (size_t k = 0; k < m->count; k++)
            scores[k] = CONCENTRATION * cosine_without(m->clusters[k], i, cosines[k * m->uses->count + i]) +
                        priors[m->uses->items[i].typed][k];
        scores[m->count] = CONCENTRATION * OUTSIDE_COSINE;
        scores_to_chances(scores, m->count + 1);
        for (size_t k = 0; k < m->count; k++)
            m->clusters[k]->members[i] = scores[k];
    }
    free(cosines);
}

void mixture_fit(mixture *m, unsigned steps)
{
    for (unsigned step = 0; step < steps; step++) {
        assign_uses(m);
        for (size_t k = 0; k < m->count; k++)
            mixture_estimate(m, m->clusters[k]);
    }
}
