/* Sampled sentences, read with today's model, and what they say about a term's senses. */
#pragma once

#include "query/session.h"

enum { STORIES_ENOUGH = 10 }; /* With fewer, an answer calls its evidence thin. */
enum { EXAMPLES_MAX = 50 };

typedef struct {
    quote *quote;
    context context;
    tagging tag;
    float vote; /* The sentences of one story add up to 1. */
} exhibit;

typedef struct {
    exhibit *items; /* A story's are together. */
    size_t count;
    quote_list quotes;
} evidence;

static inline double exhibit_weight(const exhibit *x)
{
    return x->vote * x->quote->from.weight;
}

/* Reads up to `limit` of the term's sampled uses within the time. Free the result in either case. */
status evidence_read(query *q, uint32_t term, const term_uses *uses, time_range within, size_t limit,
                     evidence *out, error *err);
void evidence_tag(evidence *e, const senses *s);
void evidence_free(evidence *e);

typedef struct {
    size_t sampled, stories, sources;
    /* Votes by their sampling weights: all, those that fit a sense, and those for each sense. */
    double weight, clear_weight, sense_weights[SENSES_MAX];
    double clear_squares; /* The same by the weights' squares. */
    size_t sense_sources[SENSES_MAX];
} tally;

/* Counts tagged exhibits that lie in the order of evidence_read. */
tally tally_of(const exhibit *items, size_t count);
/* Adds the overall counts of another time. */
void tally_merge(tally *sum, const tally *t);
/* How many stories of equal weight the sentences that fit a sense are worth. */
double tally_stories(const tally *t);
bool tally_is_thin(const tally *t);

typedef struct {
    double share, low, high;
} estimate;

/* The sense's share of the sentences that fit one, with its 95% interval. NAN, from 0 to 1, if none does. */
estimate tally_estimate(const tally *t, size_t index);
/* Adds `share`, `low` and `high`. */
void tally_add_share(const tally *t, size_t index, json_object *record);
/* Adds `sampled`, `unclear` and `evidence`. */
void tally_add_evidence(const tally *t, json_object *record);

/* Fills `record` with the sentence, where the term stands in it, and where it is from. */
void exhibit_describe(query *q, uint32_t term, const exhibit *x, json_object *record);
/* Adds `examples`: up to `limit` good and different ones of the sense. */
void evidence_add_examples(query *q, uint32_t term, const evidence *e, const senses *s, size_t index,
                           size_t limit, json_object *record);
