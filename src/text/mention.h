/* Where a term is typed in a sentence, so that a page can mark it. */
#pragma once

#include "text/reading.h"

/* In characters from the start of the text. Both are 0 if the term is not there. */
typedef struct {
    int64_t start, end;
} mention;

/* The first one. `r` is the reading of the text, with no title. */
mention mention_find(const reading *r, span text, span spelling);
