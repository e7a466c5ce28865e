/* Samples the uses of every term of a round, period by period. */
#pragma once

#include "model/round.h"

enum {
    SAMPLE_PERIOD_USES = 48, /* A period's sample is exact up to this size, over any number of rounds. */
    SAMPLE_TERM_USES = 400,  /* A term keeps about this many in all, however few the rounds. */
};

/* A sentence in which a term stands. */
typedef struct {
    uint64_t story;
    uint32_t typed_at, typed_size;
    bool in_title;
    bool extra; /* Another use stands for its story. */
} use;

#define RANK_EXTRA (UINT32_C(1) << 31) /* Extra uses rank from here on. */

/* A sample is the uses of lowest rank, so samples merge by taking the lowest of their union. Each story has
 * one use that is not extra, and those rank first: extra uses only fill a sample that lacks stories. */
uint32_t use_rank(uint64_t term_hash, const use *u);

typedef struct {
    uint64_t term_hash;
    int32_t period;
    uint32_t uses, stories, sources; /* Exact. A story without a source counts for none. */
    const use *sample;               /* In no order. */
    uint32_t sample_count;
} usage;

/* The usage is borrowed for the call. */
typedef void usage_fn(void *context, const usage *found);

/* Calls `take` once for each term and period in the round, and for each word outside the vocabulary. */
void sampler_run(const round_view *round, period_kind period, usage_fn *take, void *context);
