/* A snapshot travels in chunks. A chunk covers a stretch of the file, and leaves out the blocks that are the
 * same, at the same place, in a base that the receiver holds. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <stdint.h>

enum { DELTA_BLOCK_BYTES = 512, DELTA_CHUNK_BYTES = 128 << 10 };

/* Appends the chunk that starts at `offset`, and returns where it ends. The base may be empty. */
uint64_t delta_make(span file, span base, uint64_t offset, buffer *chunk);
/* Takes any chunk, and appends the bytes that it stands for. */
status delta_apply(span chunk, span base, uint64_t offset, buffer *out, error *err);
