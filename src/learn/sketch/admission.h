/* Who enters the vocabulary and who leaves it. A round calls admit_words, then admit_phrases. */
#pragma once

#include "base/pool.h"
#include "learn/sketch/misra_gries.h"
#include "learn/sketch/round_buffer.h"

/* Words and phrases that enter at their next use, however rare. A later invitation may displace one. */
enum { INVITATIONS = 2048 };
typedef struct {
    uint64_t keys[INVITATIONS];
} invitations;

/* `spelling` is as tokenizer_normalise gives it. Of a term longer than a phrase, only the words are invited.
 */
void invitations_add(invitations *list, span spelling);

static inline bool invitations_hold(const invitations *list, uint64_t key)
{
    return list->keys[key % INVITATIONS] == key;
}

typedef struct {
    vocabulary *terms;
    misra_gries *words, *phrases;
    bool trial;        /* Leaves the waiting counts as they are. */
    double tokens;     /* The decayed count of all tokens, the round buffer's included. */
    float cut;         /* The count at which a word enters. */
    uint32_t capacity; /* Nothing enters a vocabulary of this size. */
    pool *threads;
    const invitations *invited;
} admission;

/* The cut for this much text: 5 up to 1.3M tokens, then rising with their root to 40 at 85M. */
float admission_cut(double tokens);

/* Counts the round buffer's words, admits OOV words that reach the cut, and fills in the chunk's `words`.
 * `change` is the renumbering since the round buffer was begun, or NULL. */
void admit_words(const admission *a, round_buffer *d, const renumbering *change);
/* Counts the chunk's phrases, admits pairs of words that hold together, and fills in its `phrases`. */
void admit_phrases(const admission *a, chunk *text);

/* Returns false unless the vocabulary is nearly full. Otherwise the rarest terms are to leave: `numbers`,
 * with room for every term, is filled in for `change`, and *highest is the greatest count among them. */
bool choose_leavers(const admission *a, const round_buffer *d, uint32_t *numbers, renumbering *change,
                    float *highest);
