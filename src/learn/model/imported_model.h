/* Atoms and codes for an embedding that was learned elsewhere. */
#pragma once

#include "base/pool.h"
#include "learn/model/lexicon.h"

typedef struct imported_model imported_model;

/* `dimensions` is at most DIMENSIONS_MAX. */
imported_model *imported_model_new(uint32_t dimensions);
void imported_model_free(imported_model *f);

/* Adds a term, most frequent first: counts are guessed from the rank, by Zipf's law. The vector is finite.
 * Returns false, and keeps the earlier one, if the spelling is already there. */
bool imported_model_add(imported_model *f, span spelling, const float *vector);
/* Learns the atoms. The view is valid until imported_model_free. */
const lexicon *imported_model_learn(imported_model *f, uint64_t seed, pool *threads);
