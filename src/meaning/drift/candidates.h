/* The expressions that one round will weigh, and their uses in the window. */
#pragma once

#include "meaning/drift/ngram.h"

enum { CANDIDATE_WORDS_MAX = 8, CANDIDATE_USES_MAX = 96 };

typedef struct {
    uint32_t at, story; /* In the window. */
} window_use;

typedef struct {
    uint64_t key;
    uint32_t length;
    bool is_counted;    /* The sketches know all its uses, not just the marked ones. */
    bool is_only_asked; /* It did not burst: it is here because it is watched. */

    /* Set by candidates_locate. */
    uint32_t stories, days, use_total;
    int32_t first_day;
    uint32_t use_count; /* The first few of each story, latest story first. */
    window_use uses[CANDIDATE_USES_MAX];

    /* Scratch. */
    uint32_t last_story, uses_in_story;
    uint64_t day_bits;
} candidate;

typedef struct {
    candidate *items;
    uint32_t count, capacity, count_max;
    uint64_t refused; /* Times that there was no room for one. */
    vocabulary keys;
    uint16_t *roles; /* For each word, the lengths of the candidates that it starts, and of those it ends. */
    uint32_t role_count;
} candidates;

candidates candidates_new(size_t memory_bytes);
void candidates_free(candidates *c);

/* Neither adds one that is there already. Add those that are asked for last. */
void candidates_add(candidates *c, const recent_text *t, uint32_t at, uint32_t length);
void candidates_ask(candidates *c, const recent_text *t, span spelling);
/* Finds their uses, in one pass over the window. */
void candidates_locate(candidates *c, const recent_text *t);

/* Replaces the buffer's contents by the spelling of the commoner form: singular or plural. */
void candidate_spell(const candidate *c, const recent_text *t, buffer *out);
/* The share of a's uses that touch one of b's, among those in the stories that both have kept uses of. */
float candidate_overlap(const candidate *a, const candidate *b);

/* Whether it is in enough stories, on enough days, to be weighed. */
static inline bool candidate_is_spread(const candidate *c)
{
    return c->stories >= 3 && c->days >= 2;
}
