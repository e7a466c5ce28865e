/* The police line-up (Arora et al., TACL 2018, section 6.3). Senses are described by a few related words.
 * Those of one word stand among those of others, and a judge who knows only the word picks them out. */
#pragma once

#include "base/hash.h"
#include "meaning/senses/context.h"

enum { CLUES_MAX = 32, LINEUP_MAX = 200, WITNESSES_MAX = 400 };

typedef struct {
    uint32_t owner;            /* The same for the senses of one word. */
    uint32_t clues[CLUES_MAX]; /* Terms. */
    uint32_t clue_count;
} suspect;

typedef enum {
    JUDGE_USES,   /* Ours: the vectors, atoms and sampled uses of the word and its inflected forms. */
    JUDGE_PAPER,  /* The paper's rule, from the word's vector and the atoms of its forms. */
    JUDGE_VECTOR, /* The word's vector alone. */
    JUDGE_COUNT,
} judge;

/* Writes up to WITNESSES_MAX sampled uses of a term, and returns how many. */
typedef size_t witness_fn(void *state, uint32_t term, use_context *out);

typedef struct lineup lineup;

/* Borrows all that it is given. One thread at a time. */
lineup *lineup_new(const lexicon *lex, const suspect *suspects, size_t count, witness_fn *call, void *state);
void lineup_free(lineup *l); /* NULL is fine. */

typedef struct {
    uint32_t shown[LINEUP_MAX]; /* Suspects, in random order. */
    size_t count, guilty_count;
    uint32_t picks[JUDGE_COUNT][LINEUP_MAX]; /* The same suspects, likeliest first. */
} lineup_panel;

/* Has the judges study a word, whose senses are the suspects of this owner. */
void lineup_study(lineup *l, uint32_t term, uint32_t owner);
/* Puts that word's senses among others, `size` in all if there are so many, and asks the judges. */
void lineup_parade(const lineup *l, size_t size, rng *random, lineup_panel *out);
