/* The words that are shown for a vector, an atom and a group of atoms. */
#include "base/memory.h"
#include "meaning/senses/atom_browser.h"
#include "meaning/senses/neighbours.h"
#include "support/planted.h"
#include "support/suite.h"

#include <math.h>

static void neighbours_share_the_topic(void)
{
    ranked near[10];
    ranking best = {near, COUNT_OF(near), 0};
    float target[DIMENSIONS_MAX];
    lexicon_unit_vector(planted(), term_of("t8w3"), target);
    neighbours_of_vector(planted(), target, term_of("t8w3"), &best);
    for (size_t i = 0; i < COUNT_OF(near); i++)
        CU_ASSERT(topic_of(near[i].id) == 8 && near[i].id != term_of("t8w3"));
}

static void an_atom_page_matches_the_plain_formula(void)
{
    lexicon two = *planted(), *lex = &two;
    float rows[2][SIZE];
    memcpy(rows[0], lexicon_atom(lex, lex->code_atoms[term_of("t8w3") * CODE_SIZE]), sizeof rows[0]);
    lexicon_direction(lex, term_of("f5"), rows[1]);
    two.atoms = rows[0];
    uint32_t atoms[] = {0, 1};
    atom_page pages[2];
    atom_browser_describe(lex, atoms, 2, pages);
    double total = 0, top = 0;
    for (uint32_t term = 0; term < lex->term_count; term++) {
        float direction[SIZE];
        lexicon_direction(lex, term, direction);
        double odds = sqrt(1.0 + lex->counts[term]) * context_weight(lex, term) *
                      exp(sqrt(SIZE) * vector_dot(direction, lexicon_atom(lex, atoms[0]), SIZE));
        total += odds;
        top = fmax(top, odds);
    }
    CU_ASSERT_DOUBLE_EQUAL(pages[0].probabilities[0], top / total, 1e-4);
    CU_ASSERT(topic_of(pages[0].words[0].id) == 8 && !pages[0].junk && pages[1].junk);
}

static void meta_atoms_recover_planted_groups_of_atoms(void)
{
    enum { GROUPS = 4, ATOMS = 80 };
    lexicon lex = *planted();
    float *atoms = NEW(float, ATOMS *SIZE);
    uint64_t ids[ATOMS];
    rng random = {2};
    for (size_t a = 0; a < ATOMS; a++) {
        ids[a] = a + 1;
        for (size_t d = 0; d < SIZE; d++)
            atoms[a * SIZE + d] = planted_topics[8 + a % GROUPS][d] + rng_normal(&random) / sqrtf(SIZE);
        vector_normalise(atoms + a * SIZE, SIZE);
    }
    lex.atoms = atoms;
    lex.atom_ids = ids;
    lex.atom_count = ATOMS;
    meta_atoms m = meta_atoms_learn(&lex);
    atom_page *pages = NEW(atom_page, m.count);
    meta_atoms_describe(&lex, &m, pages);
    size_t right = 0;
    for (size_t a = 0; a < ATOMS; a++)
        right += topic_of(pages[m.parents[a * ATLAS_PARENTS]].words[0].id) == 8 + a % GROUPS;
    CU_ASSERT(m.count == 8 && right == ATOMS);
    meta_atoms_free(&m);
    free(pages);
    free(atoms);
}

SUITE(CASE(neighbours_share_the_topic), CASE(an_atom_page_matches_the_plain_formula),
      CASE(meta_atoms_recover_planted_groups_of_atoms));
