/* What the punctuation between two tokens says about them: quotation marks, hyphens and asides. Also inner
 * capitals. */
#pragma once

#include "text/reading.h"

/* Adds those flags to a sentence's tokens, of which there is at least one. `typed` is the sentence, which
 * starts at typed_at. */
void punctuation_flag(span typed, uint32_t typed_at, token *tokens, uint32_t count);
