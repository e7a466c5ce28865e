#include "meaning/senses/seeds.h"

#include "base/memory.h"
#include "meaning/senses/forms.h"

#include <math.h>

enum { LEANINGS_MAX = 256, COVERING_ATOMS = 12, STRAY_ATOMS = 4, PLURAL_ATOMS = 3 };

static const float LEANING_MIN = 0.04f;
static const float LEANING_POWER = 0.7f;
/* An atom earns nothing from a use that is further off than this, at first and then among strays. */
static const float COVERED_COSINE = 0.15f;
static const float STRAY_COSINE = 0.3f;

near_atoms leanings_of(const encoder *e)
{
    ranking best = {NEW(ranked, LEANINGS_MAX), LEANINGS_MAX, 0};
    for (uint32_t atom = 0; atom < e->lex->atom_count; atom++) {
        float cosine = vector_dot(e->direction, lexicon_atom(e->lex, atom), e->lex->dimensions);
        if (cosine >= LEANING_MIN)
            ranking_offer(&best, atom, cosine);
    }
    return (near_atoms){best.items, best.count};
}

/* Greedy facility location: the next atom is the one that brings the uses nearest to some chosen atom. It
 * finds the rare senses that a code of five atoms has no room for. */
typedef struct {
    near_atoms near;
    size_t use_count;
    float *cosines; /* For each atom, with each use. */
    float *covered; /* For each use, with the nearest atom chosen. */
    bool *chosen;
} covering;

static float gain_of(const covering *c, size_t atom)
{
    float gain = 0;
    for (size_t i = 0; i < c->use_count; i++)
        gain += MAX(c->cosines[atom * c->use_count + i] - c->covered[i], 0);
    return gain;
}

/* An atom's gain counts by this power of how far the term leans towards it. Gains only fall, so one is worked
 * out again only when it leads (Minoux 1978). */
static void cover(const covering *c, int atoms, float leaning_power)
{
    float gains[LEANINGS_MAX] = {0};
    for (size_t k = 0; k < c->near.count; k++)
        gains[k] = INFINITY;
    for (int round = 0; round < atoms; round++) {
        bool is_current[LEANINGS_MAX] = {0};
        size_t best;
        while (best = vector_argmax(gains, c->near.count), gains[best] > 0 && !is_current[best]) {
            gains[best] = gain_of(c, best) * powf(c->near.atoms[best].score, leaning_power);
            is_current[best] = true;
        }
        if (!(gains[best] > 0))
            return;
        c->chosen[best] = true;
        for (size_t i = 0; i < c->use_count; i++)
            c->covered[i] = MAX(c->covered[i], c->cosines[best * c->use_count + i]);
    }
}

static void choose_covering(const mixture *m, const lexicon *lex, near_atoms near, bool *chosen)
{
    size_t count = m->uses->count;
    covering c = {near, count, NEW(float, near.count *count), NEW(float, count), chosen};
    float *atoms = NEW(float, near.count * m->dimensions);
    for (size_t k = 0; k < near.count; k++)
        memcpy(atoms + k * m->dimensions, lexicon_atom(lex, near.atoms[k].id), m->dimensions * sizeof *atoms);
    vector_products(c.cosines, atoms, near.count, m->uses->vectors, count, m->dimensions);
    free(atoms);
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

static void choose_coded(const lexicon *lex, uint32_t term, size_t heaviest, near_atoms near, bool *chosen)
{
    const uint16_t *code = lex->code_atoms + (size_t)term * CODE_SIZE;
    for (size_t k = 0; k < near.count; k++)
        for (size_t i = 0; i < heaviest; i++)
            chosen[k] |= code[i] == near.atoms[k].id;
}

void seeds_plant(mixture *m, const encoder *e)
{
    near_atoms near = leanings_of(e);
    bool chosen[LEANINGS_MAX] = {true}; /* The nearest atom is always one. */
    uint32_t forms[FORMS_MAX];
    if (e->term != TERM_NONE)
        choose_coded(e->lex, e->term, CODE_SIZE, near, chosen);
    if (m->uses->count >= USES_ENOUGH || e->term == TERM_NONE)
        choose_covering(m, e->lex, near, chosen);
    if (m->uses->count >= USES_ENOUGH && e->term != TERM_NONE && forms_find(e->lex, e->term, forms))
        choose_coded(e->lex, forms[0], PLURAL_ATOMS, near, chosen);
    for (size_t k = 0; k < near.count && m->count < SEEDS_MAX; k++)
        if (chosen[k])
            mixture_add(m, lexicon_atom(e->lex, near.atoms[k].id));
    free(near.atoms);
}
