/* What the punctuation between two tokens says about them: quotation marks, hyphens and asides. */
#pragma once

#include "input/text/tokenized_text.h"

/* The flags that a token takes from the gap before it. */
enum { TOKEN_GAP_FLAGS = TOKEN_JOINED | TOKEN_OPENS_QUOTE | TOKEN_HYPHENATED | TOKEN_SET_OFF };

/* Sets those flags of `right`, and adds TOKEN_CLOSES_QUOTE to `left`. Either is NULL at that end of a
 * sentence. */
void punctuation_read_gap(span gap, token *left, token *right);

static inline bool is_hyphen(int32_t c)
{
    return c == '-' || c == 0x2010 || c == 0x2011;
}
