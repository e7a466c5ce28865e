/* Atoms and codes for an embedding that was learned elsewhere. */
#pragma once

#include "base/pool.h"
#include "model/lexicon.h"

typedef struct foreign foreign;

/* `dimensions` is at most DIMENSIONS_MAX. */
foreign *foreign_new(uint32_t dimensions);
void foreign_free(foreign *f);

/* Adds a term, most frequent first: counts are guessed from the rank, by Zipf's law. The vector is finite.
 * Returns false, and keeps the earlier one, if the spelling is already there. */
bool foreign_add(foreign *f, span spelling, const float *vector);
/* Learns the atoms. The view is valid until foreign_free. */
const lexicon *foreign_learn(foreign *f, uint64_t seed, pool *threads);
