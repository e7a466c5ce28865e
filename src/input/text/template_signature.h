/* What stays the same when a template is filled in: a sentence with its names and numbers blanked out. */
#pragma once

#include "input/text/tokenized_text.h"

/* The signature is a hash of that. A sentence that is little but names is hashed whole. Where it quotes
 * `title`, which may be NULL, that is a blank too. */
uint64_t signature_of(const tokenized_text *r, const sentence *s, const sentence *title);

/* A hash of how a sentence opens, if it could be a byline: "Reporting by" and then mostly names. Else 0. */
uint64_t signature_of_byline(const tokenized_text *r, const sentence *s);
