/* Who enters the vocabulary and who leaves it. A round calls admit_words, then admit_phrases. */
#pragma once

#include "base/pool.h"
#include "sketch/draft.h"
#include "sketch/waiting.h"

typedef struct {
    vocabulary *terms;
    waiting *words, *phrases;
    bool trial;        /* Leaves the waiting counts as they are. */
    double tokens;     /* The decayed count of all tokens, the draft's included. */
    float cut;         /* The count at which a word enters. */
    uint32_t capacity; /* Nothing enters a vocabulary of this size. */
    pool *threads;
} admission;

/* The cut for this much text: 5 up to 1.3M tokens, then rising with their root to 40 at 85M. */
float admission_cut(double tokens);

/* Counts the draft's words, admits strangers that reach the cut, and fills in the chunk's `words`. `change`
 * is the renumbering since the draft was begun, or NULL. */
void admit_words(const admission *a, draft *d, const renumbering *change);
/* Counts the chunk's phrases, admits pairs of words that hold together, and fills in its `phrases`. */
void admit_phrases(const admission *a, chunk *text);

/* Chooses the terms to leave: those well under the cut and, near the capacity, the rarest. Returns false if
 * too few would leave to be worth a renumbering. Otherwise `numbers`, with room for every term, is filled in
 * for `change`, and *highest is the greatest count among those leaving. */
bool choose_leavers(const admission *a, const draft *d, uint32_t *numbers, renumbering *change,
                    float *highest);
