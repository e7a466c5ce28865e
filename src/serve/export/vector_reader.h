/* Reads an embedding as word2vec (text or binary), fastText (.vec) and GloVe write it. The bytes tell which.
 */
#pragma once

#include "input/formats/streams/stream.h"

/* Both are borrowed. Every vector is finite, and all have the same size. A failure ends the reading. */
typedef status vector_fn(void *context, span word, const float *vector, uint32_t dimensions, error *err);

/* Stops at the first fault, and names its place. */
status vectors_read(stream *bytes, vector_fn *take, void *context, error *err);
