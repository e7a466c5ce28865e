/* The axes along which contexts are compared: the principal components of the stream's words, scaled to equal
 * variance. Without the scaling a few broad subjects would drown the many narrow ones that tell senses apart.
 */
#pragma once

#include "model/lexicon.h"

enum { SPACE_DIMENSIONS = 128 };

/* Start from {0}. */
typedef struct {
    uint32_t dimensions; /* Of the model's vectors. */
    float *axes;         /* SPACE_DIMENSIONS rows. */
    float *mean;         /* Of the unit vectors. */
} basis;

/* `masses` says how much each term counts. */
basis basis_fit(const lexicon *lex, const float *masses);
void basis_free(basis *b);

/* Both write a unit vector of SPACE_DIMENSIONS values for each term or atom. */
void basis_place_term(const basis *b, const lexicon *lex, uint32_t term, float *out);
void basis_place_atoms(const basis *b, const lexicon *lex, float *out);

void basis_put(sink *s, const basis *b);
basis basis_get(source *s);
