/* The expressions of a story, as keys. A singular and its plural have one key. */
#pragma once

#include "base/hash.h"
#include "meaning/drift/recent_text.h"

enum { NGRAM_WORDS_MAX = 4 };

typedef struct {
    uint64_t key;
    uint32_t at;
    uint8_t length;
    bool is_mark; /* It stands in quotation marks, and the key is mark_key of its own. */
} ngram;

/* Start from {0}. */
typedef struct {
    ngram *items;
    size_t count, capacity;
    uint16_t *slots; /* Scratch. */
    size_t slot_capacity;
} ngram_list;

/* Refills the list with each run of 1 to 4 words that has no function word at either end, and each
 * that is marked, whatever its ends. Nearly all are listed once, and a story always gives the same list. */
void ngram_list_story(ngram_list *list, const recent_text *t, const recent_story *story);
void ngram_list_free(ngram_list *list);

uint64_t ngram_key(const recent_text *t, uint32_t at, uint32_t length);
/* The same, for a term's spelling of any length. */
uint64_t ngram_key_of_spelling(span spelling);
/* What the variants of an expression share: robo signer, robo-signing and robosigning have one family. Spaces
 * may stand for underscores. */
uint64_t ngram_family(span spelling);
/* Replaces the buffer's contents by the plural of a singular, or the singular of a plural. */
void ngram_other_number(span spelling, buffer *out);
/* Whether all uses of these words are listed, and not just the marked ones. */
bool ngram_is_counted(const recent_text *t, uint32_t at, uint32_t length);
/* Whether quotation marks hold just these words, or them and an article. */
bool ngram_is_marked(const recent_text *t, uint32_t at, uint32_t length);

static inline uint64_t mark_key(uint64_t key)
{
    return hash_pair(key, '"');
}
