/* A chunk's text, thinned and indexed so that each term's contexts can be counted together.
 *
 * As in word2vec (Mikolov et al. 2013), a token of a word with share f of the text is kept with probability
 * √r + r, where r = 4e-5 / f. Each use of a term then counts the WINDOW kept words on either side, within its
 * paragraph, with weights 5, 4, ... 1. A phrase has contexts but is never one, so its words keep their own
 * uses. */
#pragma once

#include "sketch/chunk.h"
#include "sketch/vocabulary.h"

enum { WINDOW = 5 };

typedef struct {
    uint32_t left_end, right_start; /* Its contexts are kept[left_end - 1], ... and kept[right_start], ... */
} window;

typedef struct {
    uint32_t term_count;
    uint32_t *kept;   /* Words, with WINDOW blanks around each paragraph. A blank is term_count. */
    uint32_t *starts; /* Term t has the windows from starts[t] up to starts[t + 1]. */
    window *windows;
} windows;

/* `tokens` is the decayed count of all tokens. */
windows windows_new(const chunk *text, const vocabulary *terms, double tokens, uint64_t seed);
void windows_free(windows *w);
