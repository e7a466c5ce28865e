/* The à la carte vector of a word or phrase, from a sample of its uses in the archive. */
#pragma once

#include "keep/archive/use_sample.h"
#include "learn/model/alacarte.h"

enum { INDUCTION_STORIES_MIN = 10, INDUCTION_USES = 400 }; /* Fewer stories mislead; more uses add little. */

/* `sample` was drawn for the term, and `map` made from `lex`. Gives what alacarte_induce does. */
status induce_vector(corpus *c, span term, const use_sample *sample, const lexicon *lex, const alacarte *map,
                     float *out, error *err);
