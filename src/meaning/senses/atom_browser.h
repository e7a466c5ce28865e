/* The atoms laid out for browsing: each one's words, whether it means anything, and its meta-atoms. */
#pragma once

#include "learn/model/lexicon.h"

enum { ATLAS_WORDS = 24, ATLAS_PARENTS = 2 };

typedef struct {
    ranked words[ATLAS_WORDS];        /* The likeliest terms, with their cosines. */
    float probabilities[ATLAS_WORDS]; /* Pr[w | atom], beside them. It sums to 1 over the vocabulary. */
    uint32_t word_count;
    bool junk; /* Its words share grammar or nothing, and no subject. */
} atom_page;

/* Describes the listed rows of the lexicon's atoms. Each pass over the vocabulary serves many atoms, so ask
 * for all that are wanted at once. */
void atom_browser_describe(const lexicon *lex, const uint32_t *atoms, size_t count, atom_page *out);

/* Meta-atoms are the atoms, sparse-coded again. They are numbered from 0, for this lexicon only. */
typedef struct {
    uint32_t count;
    float *directions; /* Unit rows. */
    uint16_t *parents; /* ATLAS_PARENTS meta-atoms for each atom, heaviest first, then ATOM_NONE. */
    float *weights;    /* Beside them. */
} meta_atoms;

/* The same lexicon gives the same result. */
meta_atoms meta_atoms_learn(const lexicon *lex);
void meta_atoms_free(meta_atoms *m);
/* Fills m->count pages. */
void meta_atoms_describe(const lexicon *lex, const meta_atoms *m, atom_page *out);
