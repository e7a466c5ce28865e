/* A seeded sample of a term's uses, with the exact totals that it was drawn from. Bottom-k sampling (Cohen
 * and Kaplan, 2007) over stories: each puts up one use, and its others only fill a sample that is short of
 * stories, as in a corpus of a few books. The draw goes by story ids, so it survives a replay, and a smaller
 * sample is part of a larger one with the same seed. */
#pragma once

#include "keep/archive/corpus.h"

typedef struct {
    uint64_t uses, stories;
    uint32_t sources; /* Those with a name. */
    occurrence first; /* The earliest dated use, or else the first undated one. Zero with no use. */
} use_totals;

typedef struct {
    occurrence use;
    uint32_t story_uses;  /* How many uses its story has, */
    uint32_t story_drawn; /* and how many of them are in the sample. */
} drawn_use;

typedef struct {
    drawn_use *items; /* By story number and position, the order in which they are quickest to cite. */
    size_t count;
    use_totals totals;
} use_sample;

/* A limit of 0 only counts. Memory is in proportion to the limit. Free the result in either case. */
status use_sample_draw(corpus *c, span term, const story_filter *filter, size_t limit, uint64_t seed,
                       use_sample *out, error *err);
void use_sample_free(use_sample *s);

/* Oldest first, with the undated last. Ties go by story id and position, so no replay changes the order. */
int occurrence_compare_dates(const occurrence *a, const occurrence *b);
