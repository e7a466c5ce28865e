/* A chunk's text, thinned and indexed so that each term's contexts can be counted together.
 *
 * As in word2vec (Mikolov et al. 2013), a token of a word with share f of the text is kept with probability
 * √r + r, where r = 6e-5 / f. Each use of a term then counts the WINDOW kept words on either side, within its
 * paragraph. A phrase has contexts but is never one, so its words keep their own uses. */
#pragma once

#include "learn/sketch/chunk.h"
#include "learn/sketch/vocabulary.h"

enum { WINDOW = 4, WHOLE_COUNT = 5 };
/* What a context counts, from the nearest outwards. */
static const float WINDOW_WEIGHTS[WINDOW] = {WHOLE_COUNT, 3, 2, 1};

typedef struct {
    uint32_t left_end, right_start; /* Its contexts are kept[left_end - 1], ... and kept[right_start], ... */
} window;

/* A token outside the vocabulary, which would have stood before kept[place]. */
typedef struct {
    uint32_t token, place;
} hole;

typedef struct {
    uint32_t term_count;
    uint32_t *kept;   /* Words, with WINDOW blanks around each paragraph. A blank is term_count. */
    uint32_t *starts; /* Term t has the windows from starts[t] up to starts[t + 1]. */
    window *windows;
    hole *holes;
    uint32_t hole_count;
} windows;

/* A use from before its word was a term. Like a phrase's, it has contexts but is not one. */
typedef struct {
    uint32_t term;
    const uint32_t *contexts; /* WINDOW on each side, in the order of the text. TERM_NONE for a blank. */
} past_use;

typedef struct {
    past_use *items;
    size_t count;
} past_uses;

/* `tokens` is the decayed count of all tokens. */
windows windows_new(const chunk *text, past_uses past, const vocabulary *terms, double tokens, uint64_t seed);
void windows_free(windows *w);
