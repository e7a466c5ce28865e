/* How --memory is shared out. Each part keeps within its share, peaks included. */
#pragma once

#include "base/memory.h"

#define BUDGET_BYTES_MIN (128 * MIB)
#define BUDGET_FIXED_BYTES (40 * MIB) /* Code, ICU's tables, BLAS buffers and thread stacks. */

/* Percentages of what is left. */
typedef enum {
    SHARE_MODEL = 66, /* Vocabulary, pair counts, vectors, atoms, the open round and one preview. */
    SHARE_DRIFT = 14,
    SHARE_SENSES = 4,  /* The screen for words whose contexts shift. */
    SHARE_REPEATS = 6, /* Fingerprints of stories and furniture. */
    SHARE_QUEUES = 6,  /* Documents on their way from a file or producer to the learner. */
    SHARE_ARCHIVE = 4, /* Its page cache, and the index on its way to disk. */
} budget_share;

/* What no part owns: the snapshot that queries have mapped, their working memory, and a very large document
 * on its way through. The least budget has only enough for the reviews of senses, and the heap's gaps. */
static inline size_t budget_reserve_bytes(size_t memory_bytes)
{
    return MIN(32 * MIB + (memory_bytes - BUDGET_BYTES_MIN) / 8 * 3, 64 * MIB + memory_bytes / 12);
}

/* Each worker's scratch space comes out of the reserve too: a megabyte or two, and more in a large
 * vocabulary. */
static inline unsigned budget_workers(size_t memory_bytes, unsigned cores)
{
    return (unsigned)MIN(memory_bytes / (64 * MIB), cores);
}

static inline size_t budget_bytes(size_t memory_bytes, budget_share share)
{
    return (memory_bytes - BUDGET_FIXED_BYTES - budget_reserve_bytes(memory_bytes)) / 100 * share;
}
