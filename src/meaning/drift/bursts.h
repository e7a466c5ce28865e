/* Finds the expressions that burst, and those that writers have begun to put in quotation marks. It counts
 * stories, in the window and before it, in bounded memory. One thread at a time. */
#pragma once

#include "meaning/drift/candidates.h"
#include "meaning/drift/count_min.h"
#include "meaning/drift/headwords.h"

enum { WINDOW_DAYS = 60 };

typedef struct {
    size_t memory_bytes;
    recent_text text;
    count_min recent;      /* Stories, by the key of an expression, a mark or a source. */
    count_min past;        /* The same before the window, for expressions, */
    count_min past_marks;  /* and for the other two, which are few and so are counted closely. */
    double past_tokens;    /* It fades with those counts, */
    double retired_tokens; /* and this does not. */
    uint64_t raises;       /* Of `past`, since it was last halved. */
    int32_t first_day, today;
    uint64_t tokens_dropped; /* They left the window early, for want of memory. */
    uint64_t late_stories;   /* They came too late for it. */
    headwords *dictionary;
    ngram_list scratch;
} bursts;

/* Stories with something, and the tokens among which they were counted. */
typedef struct {
    double recent, past;
    double recent_tokens, past_tokens;
} story_counts;

bursts bursts_new(size_t memory_bytes, int32_t first_day);
void bursts_free(bursts *b);

/* Moves the window on, takes in the round's stories that pass, and adds their candidates to the list. */
void bursts_take(bursts *b, const round_view *round, story_test *passes, const void *context,
                 candidates *out);
/* Gives back memory. It renumbers the window, so call it when the candidates are done with. */
void bursts_fit(bursts *b);

/* The first day of the window. */
int32_t bursts_horizon(const bursts *b);
story_counts bursts_counts(const bursts *b, uint64_t key);
/* For a mark's key, or a story's source. */
story_counts bursts_mark_counts(const bursts *b, uint64_t key);
/* Of a located candidate. If it is not counted, its past is only that of its marks. */
story_counts bursts_counts_of(const bursts *b, const candidate *c);

/* How many times its earlier rate the recent one is, with half a story added to the past. */
double burst_ratio(story_counts c);
/* The log likelihood ratio of two Poisson rates against one (Dunning 1993). 0 unless the rate rose. */
double burst_evidence(story_counts c);

void bursts_save(const bursts *b, sink *s);
/* Fills a new one, whose memory need not be that of the one saved. */
void bursts_load(bursts *b, source *s);
