/* Inflected forms, by the regular endings of English. In another language few words pass for forms, and
 * nothing depends on finding any. */
#pragma once

#include "model/lexicon.h"

/* Whether `form` is `word` with an ending: ties, tied and tying for tie, or batted for bat. */
bool form_of(span word, span form);
/* Whether the two are the same, or either is a form of the other. */
bool forms_related(span a, span b);
