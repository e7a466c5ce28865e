/* What a sample of the archive says about the shares of a word's senses. Queries and events both get their
 * shares here, so the same stories give the same numbers. */
#pragma once

#include "keep/archive/use_sample.h"
#include "meaning/inventory/context_cache.h"
#include "meaning/senses/tagger.h"

enum { STORIES_ENOUGH = 10 }; /* With fewer, an answer calls its evidence thin. */

typedef struct {
    drawn_use drawn;
    use_context context;
    tagging tag;
    float vote; /* The sentences of one story add up to 1. */
} tagged_use;

/* Counts for the uses that fit no sense are kept beside those for the senses: see tally_slot. */
typedef struct {
    size_t sampled, stories;
    double votes[SENSES_MAX + 1], uses[SENSES_MAX + 1];
    size_t sources[SENSES_MAX + 1];
} tally;

static inline size_t tally_slot(int index)
{
    return index == SENSE_NONE ? SENSES_MAX : (size_t)index;
}

typedef struct {
    use_totals totals; /* Exact. */
    tagged_use *items; /* By story number. */
    size_t count;
    tally tally;
} evidence;

/* How many uses are read to find the shares of a time. It depends on nothing else. */
size_t evidence_limit(time_range within);
/* The context of a cited use. */
use_context context_of_citation(const lexicon *lex, const citation *cited);

/* Draws up to `limit` of the word's uses and tags them. A NULL corpus has none, and the cache may be NULL.
 * Free the result in either case. */
status evidence_read(corpus *c, context_cache *cache, const tagger *t, const story_filter *filter,
                     size_t limit, evidence *out, error *err);
void evidence_free(evidence *e);
/* Whether some uses were not read, so that the senses' counts are estimates. */
bool evidence_is_estimate(const evidence *e);

typedef struct {
    double share, low, high;
} estimate;

/* The share of a sense, or of SENSE_NONE, with its 95% interval. NAN, from 0 to 1, with no story. */
estimate tally_estimate(const tally *t, int index);
bool tally_is_thin(const tally *t);

/* Chooses up to `limit` good and different examples of a sense, or of SENSE_NONE. Writes their places in
 * `items`, best first, and returns how many. */
size_t evidence_examples(const evidence *e, int index, uint32_t *out, size_t limit);
