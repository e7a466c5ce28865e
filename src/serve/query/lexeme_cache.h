/* A session's lexemes, ready for tagging. Tagging comes in long runs over few words, and finding a word's
 * senses costs far more than using them. */
#pragma once

#include "meaning/inventory/inventory.h"

typedef struct lexeme_cache lexeme_cache;

typedef struct {
    lexeme *lexeme;
    tagger *tagger;
    lexeme_status state;
} cached_lexeme;

/* Borrows the lexicon. */
lexeme_cache *lexeme_cache_new(const lexicon *lex);
void lexeme_cache_free(lexeme_cache *c); /* NULL is fine. */
const background *lexeme_cache_background(const lexeme_cache *c);

/* NULL unless the cache has this revision of the word. */
const cached_lexeme *lexeme_cache_find(const lexeme_cache *c, span word, uint64_t revision);
/* Takes over the lexeme, in the place of the one that was added longest ago. */
const cached_lexeme *lexeme_cache_add(lexeme_cache *c, lexeme *x, const lexeme_status *state);
