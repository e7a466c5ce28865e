#include "senses/mixture.h"

#include "base/memory.h"

#include <assert.h>
#include <math.h>

static const float TETHER_USES = 6;
static const float CONCENTRATION = 25;
static const float SIZE_POWER =
    0.7f; /* Below 1, since the text to tag may favour other senses than the sample. */
static const float OUTSIDE_COSINE = 0.25f;
static const float CASING_NOISE = 0.12f; /* Names in lower case, and plain words in titles of works. */

mixture mixture_new(const lens *l, const context *uses, size_t use_count)
{
    size_t n = l->lex->dimensions, capital = 0, known = 0;
    mixture m = {n, use_count, .uses = uses, .vectors = NEW(float, use_count *n),
                 .flanks = NEW(flanks, use_count)};
    collocates_gather(&m.beside, l->lex, uses, use_count);
    for (size_t i = 0; i < use_count; i++) {
        lens_embed(l, &uses[i], m.vectors + i * n);
        m.flanks[i] = collocates_find(&m.beside, &uses[i]);
        capital += uses[i].typed == CASING_CAPITAL;
        known += uses[i].typed != CASING_UNKNOWN;
        m.own_count += !uses[i].borrowed;
    }
    m.capitals = ((float)capital + 0.5f) / (float)(known + 1);
    return m;
}

void mixture_free(mixture *m)
{
    while (m->count)
        mixture_remove(m, m->count - 1);
    free(m->vectors);
    free(m->flanks);
    *m = (mixture){0};
}

/* Sets the cluster's model from its members. */
static void estimate(const mixture *m, cluster *c)
{
    prototype *p = &c->model;
    float capital = 2 * m->capitals, known = 2;
    memcpy(p->direction, c->tether, m->dimensions * sizeof *c->tether);
    memset(c->collocations, 0, sizeof c->collocations);
    p->size = c->own_size = 0;
    for (size_t i = 0; i < m->use_count; i++) {
        float part = c->members[i];
        if (part < 1e-3f)
            continue;
        vector_add(p->direction, part, mixture_use(m, i), m->dimensions);
        p->size += part;
        c->own_size += m->uses[i].borrowed ? 0 : part;
        for (size_t side = 0; part > 0.5f && side < 2; side++)
            c->collocations[m->flanks[i].sides[side]]++;
        capital += m->uses[i].typed == CASING_CAPITAL ? part : 0;
        known += m->uses[i].typed != CASING_UNKNOWN ? part : 0;
    }
    c->length = vector_normalise(p->direction, m->dimensions);
    p->capitals = capital / known;
}

void mixture_add(mixture *m, const float *direction, uint64_t born)
{
    assert(m->count < CLUSTERS_MAX);
    cluster *c = m->clusters[m->count++] = NEW(cluster, 1);
    c->members = NEW(float, m->use_count);
    c->born = born;
    vector_add(c->tether, TETHER_USES, direction, m->dimensions);
    estimate(m, c);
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
    vector_add(kept->members, 1, lost->members, m->use_count);
    vector_add(kept->tether, 1, lost->tether, m->dimensions);
    estimate(m, kept);
    mixture_remove(m, from);
}

float prototype_score(const prototype *p, float cosine, casing typed)
{
    float capital = CASING_NOISE + (1 - 2 * CASING_NOISE) * p->capitals;
    float casing_odds = typed == CASING_UNKNOWN ? 1 : 2 * (typed == CASING_CAPITAL ? capital : 1 - capital);
    return CONCENTRATION * cosine + SIZE_POWER * log1pf(p->size) + logf(casing_odds);
}

void scores_to_chances(float *scores, size_t count)
{
    float best = scores[vector_argmax(scores, count)], total = 0;
    for (size_t k = 0; k < count; k++)
        total += scores[k] = expf(scores[k] - best);
    vector_scale(scores, 1 / total, count);
}

/* The cosine of a use with what the cluster would be without it. */
static float cosine_apart(const mixture *m, const cluster *c, size_t use)
{
    float product = c->length * vector_dot(mixture_use(m, use), c->model.direction, m->dimensions);
    float part = c->members[use];
    return (product - part) / sqrtf(fmaxf(c->length * c->length - 2 * part * product + part * part, 1e-6f));
}

void mixture_fit(mixture *m, unsigned steps)
{
    for (unsigned step = 0; step < steps; step++) {
        for (size_t i = 0; i < m->use_count; i++) {
            float scores[CLUSTERS_MAX + 1];
            for (size_t k = 0; k < m->count; k++)
                scores[k] = prototype_score(&m->clusters[k]->model, cosine_apart(m, m->clusters[k], i),
                                            m->uses[i].typed);
            scores[m->count] = CONCENTRATION * OUTSIDE_COSINE;
            scores_to_chances(scores, m->count + 1);
            for (size_t k = 0; k < m->count; k++)
                m->clusters[k]->members[i] = scores[k];
        }
        for (size_t k = 0; k < m->count; k++)
            estimate(m, m->clusters[k]);
    }
}
