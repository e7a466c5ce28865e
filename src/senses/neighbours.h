/* The terms nearest to a term. */
#pragma once

#include "model/lexicon.h"

/* Offers every term but `term`, which may be TERM_NONE, scored by its cosine with the unit vector. */
void neighbours_of_vector(const lexicon *lex, const float *target, uint32_t term, ranking *out);
