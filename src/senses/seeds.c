#include "senses/seeds.h"

#include "base/memory.h"
#include "senses/forms.h"

#include <math.h>

enum { LEANINGS_MAX = 256, COVERING_ATOMS = 12, STRAY_ATOMS = 4, PLURAL_ATOMS = 3 };

static const float LEANING_MIN = 0.04f;
static const float LEANING_POWER = 0.7f;
/* An atom earns nothing from a use that is further off than this, at first and then among strays. */
static const float COVERED_COSINE = 0.15f;
static const float STRAY_COSINE = 0.3f;

leanings leanings_of(const lens *l)
{
    ranking best = {NEW(ranked, LEANINGS_MAX), LEANINGS_MAX, 0};
    for (uint32_t atom = 0; atom < l->lex->atom_count; atom++) {
        float cosine = vector_dot(l->direction, lexicon_atom(l->lex, atom), l->lex->dimensions);
        if (cosine >= LEANING_MIN)
            ranking_offer(&best, atom, cosine);
    }
    return (leanings){best.items, best.count};
}

/* Greedy facility location: the next atom is the one that brings the uses nearest to some chosen atom. It
 * finds the rare senses that a code of five atoms has no room for. */
typedef struct {
    leanings near;
    size_t use_count;
    float *cosines; /* For each atom, with each use. */
    float *covered; /* For each use, with the nearest atom chosen. */
    bool *chosen;
} covering;

/* An atom's gain counts by this power of how far the term leans towards it. */
static void cover(const covering *c, int atoms, float leaning_power)
{
    for (int round = 0; round < atoms; round++) {
        float gains[LEANINGS_MAX] = {0};
        for (size_t k = 0; k < c->near.count; k++) {
            float gain = 0;
            for (size_t i = 0; i < c->use_count; i++)
                gain += MAX(c->cosines[k * c->use_count + i] - c->covered[i], 0);
            gains[k] = gain * powf(c->near.atoms[k].score, leaning_power);
        }
        size_t best = vector_argmax(gains, c->near.count);
        if (!(gains[best] > 0))
            return;
        c->chosen[best] = true;
        for (size_t i = 0; i < c->use_count; i++)
            c->covered[i] = MAX(c->covered[i], c->cosines[best * c->use_count + i]);
    }
}

static void choose_covering(const mixture *m, const lexicon *lex, leanings near, bool *chosen)
{
    size_t count = m->use_count;
    covering c = {near, count, NEW(float, near.count *count), NEW(float, count), chosen};
    for (size_t k = 0; k < near.count; k++)
        for (size_t i = 0; i < count; i++)
            c.cosines[k * count + i] =
                vector_dot(mixture_use(m, i), lexicon_atom(lex, near.atoms[k].id), m->dimensions);
    for (size_t i = 0; i < count; i++)
        c.covered[i] = COVERED_COSINE;
    cover(&c, COVERING_ATOMS, LEANING_POWER);
    /* The last few go to the uses that are still strays, however little mark they have left on the vector. */
    for (size_t i = 0; i < count; i++)
        c.covered[i] = c.covered[i] > STRAY_COSINE ? 1 : STRAY_COSINE;
    cover(&c, STRAY_ATOMS, 0);
    free(c.cosines);
    free(c.covered);
}

static void choose_coded(const lexicon *lex, uint32_t term, size_t heaviest, leanings near, bool *chosen)
{
    const uint16_t *code = lex->code_atoms + (size_t)term * CODE_SIZE;
    for (size_t k = 0; k < near.count; k++)
        for (size_t i = 0; i < heaviest; i++)
            chosen[k] |= code[i] == near.atoms[k].id;
}

void seeds_plant(mixture *m, const lens *l, leanings near)
{
    bool chosen[LEANINGS_MAX] = {true}; /* The nearest atom is always one. */
    uint32_t forms[FORMS_MAX];
    choose_coded(l->lex, l->term, CODE_SIZE, near, chosen);
    if (m->use_count >= USES_ENOUGH) {
        choose_covering(m, l->lex, near, chosen);
        if (forms_find(l->lex, l->term, forms))
            choose_coded(l->lex, forms[0], PLURAL_ATOMS, near, chosen);
    }
    for (size_t k = 0, planted = 0; k < near.count && planted < SEEDS_MAX; k++)
        if (chosen[k]) {
            mixture_add(m, lexicon_atom(l->lex, near.atoms[k].id), 0);
            planted++;
        }
}
