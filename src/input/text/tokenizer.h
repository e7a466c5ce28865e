/* Text into sentences and tokens: Unicode's boundaries, then the rules in docs/text.md. */
#pragma once

#include "input/text/tokenized_text.h"

enum { TOKENIZER_VERSION = 2 }; /* Changes whenever the same text would give other tokens. */

typedef struct tokenizer tokenizer;

/* Cheap: ICU's tables are opened when text first needs them. One thread at a time. */
tokenizer *tokenizer_new(void);
/* Gives the same results, by asking ICU for every boundary. It is the reference for the fast path. */
tokenizer *tokenizer_new_reference(void);
void tokenizer_free(tokenizer *t); /* NULL is fine. */

/* Refills *out. Either span may be empty, and together they are within DOCUMENT_TEXT_BYTES_MAX. A byte that
 * is not UTF-8 parts words. */
void tokenizer_read(tokenizer *t, span title, span text, tokenized_text *out);

/* Replaces *term by the spelling of what a user typed: "Fiscal Cliff" gives fiscal_cliff, and "Biden’s" gives
 * biden. Returns how many words it has. term->data is a C string afterwards, even if that is 0. */
uint32_t tokenizer_normalise(tokenizer *t, span typed, buffer *term);

/* The version of ICU in use, such as "72.1". Another may cut a few words differently. */
const char *tokenizer_icu_version(void);
