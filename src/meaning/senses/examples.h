/* Representative sentences. The paper takes the one sentence that an atom explains best. We have a sense's
 * own uses to choose from, so we also ask that a sentence be readable, and unlike those already chosen. */
#pragma once

#include "meaning/senses/tagger.h"

/* How good an example of its sense a use is. It is positive. */
float example_merit(const use_context *use, const tagging *tag);
/* Chooses up to `limit` uses of high merit that differ from each other, and none of merit 0. Writes their
 * places in `uses`, best first, and returns how many. It wears the merits down as it goes. */
size_t examples_choose(const use_context *uses, float *merits, size_t use_count, uint32_t *out, size_t limit);
