/* Reads an embedding as word2vec (text or binary), fastText (.vec) and GloVe write it. The bytes tell which.
 */
#pragma once

#include "base/error.h"
#include "base/span.h"

#include <stdint.h>

typedef struct vector_reader vector_reader;

/* Both are borrowed. Every vector is finite, and all have the same size. A failure ends the reading. */
typedef status vector_fn(void *context, span word, const float *vector, uint32_t dimensions, error *err);

vector_reader *vector_reader_new(vector_fn *take, void *context);
void vector_reader_free(vector_reader *r);

/* The file's bytes in turn, cut anywhere, then an empty block. A message begins with the place. */
status vector_reader_feed(vector_reader *r, span block, error *err);
