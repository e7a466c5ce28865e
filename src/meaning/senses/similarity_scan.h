/* One pass over the vocabulary that compares every term with several directions. */
#pragma once

#include "learn/model/lexicon.h"

/* `cosines` has one number for each direction, and is borrowed for the call. */
typedef void similarity_scan_fn(void *state, uint32_t term, const float *cosines);

/* `directions` are `count` unit rows, in the space of lexicon_direction. */
void survey(const lexicon *lex, const float *directions, size_t count, similarity_scan_fn *take, void *state);
