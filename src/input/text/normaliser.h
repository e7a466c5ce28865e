/* Token normalisation: the one spelling under which all the ways of typing a word are counted. */
#pragma once

#include "input/text/tokenized_text.h"

typedef struct {
    char text[TOKEN_BYTES_MAX];
    uint8_t size;  /* 0 if the word is too long, or nothing is left of it. */
    uint8_t flags; /* TOKEN_CAPITAL and TOKEN_NUMBER. */
} spelling;

/* Folds case and compatibility forms (NFKC), uses ASCII's apostrophe and hyphen, drops a possessive 's and
 * the vowel marks of Arabic and Hebrew, and ends initials with a stop. It depends on the word alone, so that
 * a query is spelled as the text is. Only `is_turkish`, which makes every I an ı, comes from outside it. */
spelling spelling_of(span word, bool is_turkish);

/* Whether a sentence is all in capitals, and has an İ to show that its I is no i. */
bool is_in_turkish_capitals(span text);

/* The l' of l'Europe. All zero where there is none. */
typedef struct {
    uint32_t article_bytes, word_at;
} elision;

elision elision_in(span word);

static inline bool is_apostrophe(int32_t c)
{
    return c == '\'' || c == 0x2018 || c == 0x2019 || c == 0x2bc;
}
