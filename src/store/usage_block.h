/* How uses.db packs usages: a block is those of one round whose terms share a bucket. */
#pragma once

#include "base/buffer.h"
#include "model/sampler.h"

enum { USAGE_BUCKETS = 256 };

static inline unsigned usage_bucket(uint64_t term_hash)
{
    return term_hash % USAGE_BUCKETS;
}

/* first_story is the round's, and no use is from an earlier one. */
void usage_block_append(buffer *block, uint64_t first_story, const usage *found);
/* Calls `take` for each usage of *term_hash, or for all if that is NULL. False if the block is damaged. */
bool usage_block_read(span block, uint64_t first_story, const uint64_t *term_hash, usage_fn *take,
                      void *context);
