#include "senses/seeds.h"

#include "base/memory.h"
#include "senses/forms.h"

#include <math.h>

enum { LEANINGS_MAX = 256, COVERING_ATOMS = 12, PLURAL_ATOMS = 3 };
_Static_assert(COVERING_ATOMS + CODE_SIZE + PLURAL_ATOMS <= SEEDS_MAX, "every seed needs a place");

static const float LEANING_MIN = 0.08f;
static const float COVERED_COSINE = 0.15f; /* An atom earns nothing from a use that is further off. */
static const float LEANING_POWER = 0.5f;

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

static float gain_of(const float *cosines, const float *covered, size_t count)
{
    float gain = 0;
    for (size_t i = 0; i < count; i++)
        gain += MAX(cosines[i] - covered[i], 0);
    return gain;
}

/* Greedy facility location: each atom chosen is the one that brings the uses nearest to some chosen atom. It
 * finds the rare senses that a code of five atoms has no room for. */
static void choose_covering(const mixture *m, const lexicon *lex, leanings near, bool *chosen)
{
    size_t count = m->use_count;
    float *cosines = NEW(float, near.count *count), *covered = NEW(float, count), gains[LEANINGS_MAX] = {0};
    for (size_t i = 0; i < count; i++)
        covered[i] = COVERED_COSINE;
    for (size_t k = 0; k < near.count; k++)
        for (size_t i = 0; i < count; i++)
            cosines[k * count + i] =
                vector_dot(mixture_use(m, i), lexicon_atom(lex, near.atoms[k].id), m->dimensions);
    for (int round = 0; round < COVERING_ATOMS; round++) {
        for (size_t k = 0; k < near.count; k++)
            gains[k] =
                gain_of(cosines + k * count, covered, count) * powf(near.atoms[k].score, LEANING_POWER);
        size_t best = vector_argmax(gains, near.count);
        if (!(gains[best] > 0))
            break;
        chosen[best] = true;
        for (size_t i = 0; i < count; i++)
            covered[i] = MAX(covered[i], cosines[best * count + i]);
    }
    free(cosines);
    free(covered);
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
    if (m->use_count) {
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
