/* The terms nearest to a term. */
#pragma once

#include "model/lexicon.h"

/* Offers every other term, scored by the cosine of the two vectors. */
void neighbours_of_term(const lexicon *lex, uint32_t term, ranking *out);
