#include "senses/winnow.h"

#include "base/memory.h"

#include <math.h>

enum { FIRST_STEPS = 4, LAST_STEPS = 2, WEIGHING_SWEEPS = 30, LEADING_WORDS = 3 };

static const float EMPTY_USES = 2.5f;
static const float KINSHIP_POWER = 0.7f;
static const float LIKENESS_MIN = 0.5f;
static const float GIST_PART = 0.8f;
static const float SHARED_WORD_BONUS = 0.1f;
static const float CASING_PENALTY = 0;
static const float SMALL_BONUS = 0;
static const float CAUGHT_UP_COSINE = 0.6f;
static const float SUPPORT_MIN = 0.16f;
static const float SHARE_SUPPORT = 0.3f;
static const float SHARE_MIN = 0.025f;
static const float USES_MIN = 4;
static const float UNSEEN_WEIGHT_MIN = 0.22f;
static const float CLARITY_MIN = 0.3f;
static const float USES_ENOUGH = 20;

typedef struct {
    mixture *mixture;
    const lens *lens;
    const circle *around;
    gist *gists;     /* Beside the clusters. */
    float *kinships; /* For each term of the circle, what its cosine with the term counts for. */
} sieve;

static void find_gist(const sieve *s, size_t index)
{
    size_t n = s->mixture->dimensions;
    const float *centre = s->mixture->clusters[index]->model.direction;
    gist *g = &s->gists[index];
    ranking best = {g->words, GIST_WORDS, 0};
    for (uint32_t i = 0; i < s->around->count; i++) {
        float score =
            s->kinships[i] > 0 ? s->kinships[i] * vector_dot(s->around->directions + i * n, centre, n) : 0;
        if (score > 0)
            ranking_offer(&best, i, score);
    }
    g->word_count = best.count;
    g->clarity = 0;
    memset(g->direction, 0, n * sizeof *g->direction);
    for (const ranked *word = g->words; word < g->words + g->word_count; word++) {
        vector_add(g->direction, word->score, s->around->directions + word->id * n, n);
        g->clarity += word->score / s->kinships[word->id] / (float)g->word_count;
    }
    if (!(vector_normalise(g->direction, n) > 0))
        memcpy(g->direction, centre, n * sizeof *centre);
}

static void forget_gist(const sieve *s, size_t index)
{
    memmove(&s->gists[index], &s->gists[index + 1], (s->mixture->count - index) * sizeof *s->gists);
}

static float share_of(const mixture *m, size_t index)
{
    return m->clusters[index]->model.size / (float)MAX(m->use_count, 1);
}

/* Two clusters are one sense if the same words could stand for the term in both: "autumn" does so for a
 * season whether the subject is weather or war. */
static float likeness(const sieve *s, size_t a, size_t b)
{
    size_t n = s->mixture->dimensions;
    const prototype *p = &s->mixture->clusters[a]->model, *q = &s->mixture->clusters[b]->model;
    const gist *g = &s->gists[a], *h = &s->gists[b];
    float alike = GIST_PART * vector_dot(g->direction, h->direction, n) +
                  (1 - GIST_PART) * vector_dot(p->direction, q->direction, n);
    for (size_t i = 0; i < MIN(g->word_count, LEADING_WORDS); i++)
        for (size_t j = 0; j < MIN(h->word_count, LEADING_WORDS); j++)
            if (g->words[i].id == h->words[j].id)
                alike += SHARED_WORD_BONUS / sqrtf((float)((i + 1) * (j + 1)));
    alike += SMALL_BONUS * (0.3f - sqrtf(fminf(share_of(s->mixture, a), share_of(s->mixture, b))));
    return alike - CASING_PENALTY * fabsf(p->capitals - q->capitals);
}

/* Merges the likest two clusters that are not born, if they are alike enough. */
static bool merge_likest(const sieve *s)
{
    mixture *m = s->mixture;
    size_t into = 0, from = 0;
    float best = LIKENESS_MIN;
    for (size_t b = 1; b < m->count; b++)
        for (size_t a = 0; a < b; a++) {
            float alike = m->clusters[a]->born || m->clusters[b]->born ? 0 : likeness(s, a, b);
            if (alike > best) {
                best = alike;
                into = a;
                from = b;
            }
        }
    if (from == 0)
        return false;
    mixture_merge(m, into, from);
    forget_gist(s, from);
    find_gist(s, into);
    return true;
}

/* A born sense takes over each cluster that has gathered the same kind of uses. */
static void feed_born(mixture *m)
{
    for (size_t from = m->count; from-- > 0;) {
        ranked nearest = {0, CAUGHT_UP_COSINE};
        ranking best = {&nearest, 1, 1};
        for (uint32_t into = 0; into < m->count && !m->clusters[from]->born; into++)
            if (m->clusters[into]->born)
                ranking_offer(&best, into,
                              vector_dot(m->clusters[into]->model.direction,
                                         m->clusters[from]->model.direction, m->dimensions));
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

/* At least 1 for a cluster that deserves to be a sense. Where uses are too few to judge by, only a heavy
 * weight will do. */
static float support(const sieve *s, size_t index)
{
    const mixture *m = s->mixture;
    const gist *g = &s->gists[index];
    float share = share_of(m, index), clear = g->clarity / CLARITY_MIN;
    if (m->clusters[index]->born)
        return INFINITY;
    float attested = m->clusters[index]->model.size / fmaxf(USES_MIN, SHARE_MIN * (float)m->use_count);
    if ((float)m->use_count < USES_ENOUGH)
        return fminf(clear,
                     fminf(g->weight / UNSEEN_WEIGHT_MIN, m->use_count ? attested * USES_MIN : INFINITY));
    return fminf(clear, fminf(attested, (g->weight + SHARE_SUPPORT * sqrtf(share)) / SUPPORT_MIN));
}

static bool drop_weakest(const sieve *s, size_t limit)
{
    mixture *m = s->mixture;
    size_t weakest = 0;
    weigh(s);
    for (size_t k = 1; k < m->count; k++)
        if (support(s, k) <= support(s, weakest))
            weakest = k;
    if (m->count <= 1 || (m->count <= limit && support(s, weakest) >= 1))
        return false;
    mixture_remove(m, weakest);
    forget_gist(s, weakest);
    return true;
}

/* Atoms that no use bears out go before they can colour a sense: most are junk, or have collapsed on the
 * term. */
static void drop_empty(mixture *m)
{
    float largest = 0;
    for (size_t k = 0; k < m->count; k++)
        largest = fmaxf(largest, m->clusters[k]->model.size);
    float least = fminf(largest, EMPTY_USES * fminf((float)m->use_count / 100, 1));
    for (size_t k = m->count; k-- > 0;)
        if (!m->clusters[k]->born && m->clusters[k]->model.size < least)
            mixture_remove(m, k);
}

static void find_gists(const sieve *s)
{
    for (size_t k = 0; k < s->mixture->count; k++)
        find_gist(s, k);
}

void winnow(mixture *m, const lens *l, const circle *around, size_t limit, gist *gists)
{
    sieve s = {m, l, around, gists, NEW(float, around->count)};
    for (size_t i = 0; i < around->count; i++)
        if (!(l->lex->kinds[around->terms[i].id] & ~l->lex->kinds[l->term]))
            s.kinships[i] = powf(fmaxf(around->terms[i].score, 0), KINSHIP_POWER);

    mixture_fit(m, FIRST_STEPS);
    drop_empty(m);
    feed_born(m);
    find_gists(&s);
    while (merge_likest(&s)) {
    }
    while (drop_weakest(&s, limit)) {
    }
    mixture_fit(m, LAST_STEPS);
    find_gists(&s);
    weigh(&s);
    free(s.kinships);
}
