/* Inflected forms, by the regular endings of English. In another language few words pass for forms, and
 * nothing depends on finding any. */
#pragma once

#include "learn/model/lexicon.h"

enum { FORMS_MAX = 4 };

/* Writes up to FORMS_MAX forms of a term that the lexicon has, a plural first, and returns how many. */
size_t forms_find(const lexicon *lex, uint32_t term, uint32_t *out);
/* The form in -s, if it is used enough like the term to share its senses. Otherwise TERM_NONE. */
uint32_t forms_plural(const lexicon *lex, uint32_t term);
/* Whether the two are the same, or either is the other with an ending: ties, tied or tying for tie. */
bool forms_related(span a, span b);
