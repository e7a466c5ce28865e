/* Word sense induction: a term's atoms propose senses, and its uses decide. docs/senses.md has the method. */
#pragma once

#include "meaning/senses/lexeme.h"
#include "meaning/senses/mixture.h"
#include "meaning/senses/signature.h"

enum { INDUCED_SENSES_MAX = 16 };

/* `uses` is a fair sample of the term's, a few hundred if there are so many, and may be empty. Borrowed ones
 * may be among them. The senses come commonest first, and have no ids yet. There is none only if the lexicon
 * has no atom for the term. `nearest` is what the encoder was given. */
lexeme *wsi_induce(const encoder *e, const bag *nearest, const encoded_uses *uses);
/* The same, or NULL, in half the time, if the term has no second sense. */
lexeme *wsi_induce_if_ambiguous(const encoder *e, const bag *nearest, const encoded_uses *uses);

/* These two turn one cluster into what is stored. `found` may be NULL. The second sets the sense's words and
 * phrases. */
prototype wsi_prototype(const encoder *e, const mixture *m, const cluster *c, const signature *found);
void wsi_describe(sense *s, const encoder *e, const related_terms *around, const mixture *m, size_t index);
