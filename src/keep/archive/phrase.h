/* Finds a phrase in a segment, by leapfrogging through the postings of two of its words and then
 * intersecting positions. The other words are sought only where those two stand right. */
#pragma once

#include "keep/archive/corpus.h"
#include "keep/archive/segment.h"

enum { PHRASE_WORDS_MAX = 2 * QUERY_WORDS_MAX }; /* A word of a query may have a hyphen. */

/* Borrows from the term. */
typedef struct {
    span words[PHRASE_WORDS_MAX];
    size_t count;
    bool ends_in_prefix;
} phrase;

/* `term` is as corpus_find takes it. */
status phrase_parse(span term, phrase *out, error *err);
bool phrase_word_matches(const phrase *p, size_t index, span word);

typedef struct phrase_search phrase_search;

/* The phrase has a word or more, and outlives the search. */
phrase_search *phrase_search_new(connection *c, const segment *s, const phrase *p);
void phrase_search_free(phrase_search *s);

/* Raises *story to the first that may have the phrase, or to UINT64_MAX. */
status phrase_search_seek(phrase_search *s, uint64_t *story, error *err);
/* Adds the positions at which the phrase starts in the story that was just found. There may be none. */
status phrase_search_match(phrase_search *s, uint64_t story, position_list *out, error *err);
