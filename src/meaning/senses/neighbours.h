/* The terms nearest to a term. */
#pragma once

#include "learn/model/lexicon.h"
#include "meaning/senses/bag_of_words.h"

/* Offers every term but `term`, which may be TERM_NONE, scored by its cosine with the unit vector. */
void neighbours_of_vector(const lexicon *lex, const float *target, uint32_t term, ranking *out);
/* The few dozen nearest to a unit vector, whose sum can stand for it. */
bag neighbours_as_bag(const lexicon *lex, const float *target);
