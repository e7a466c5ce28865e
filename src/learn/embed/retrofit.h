/* Moves each word's vector a little towards those of its inflections and derivations. */
#pragma once

#include "base/pool.h"
#include "base/vector.h"
#include "learn/sketch/vocabulary.h"

/* `centre` is the mean of the frequent words' unit vectors. Lengths stay as they are. */
void retrofit(half *vectors, const vocabulary *terms, const float *centre, pool *threads);
