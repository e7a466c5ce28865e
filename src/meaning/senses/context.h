/* One use of a term: the words around it in its sentence, and how it was typed. */
#pragma once

#include "input/text/tokenized_text.h"
#include "learn/model/lexicon.h"

enum { CONTEXT_REACH = 32, CONTEXT_WORDS_MAX = 2 * CONTEXT_REACH }; /* Tokens on each side, and in all. */
enum { LEFT, RIGHT, FLANKS };

typedef enum {
    CASING_UNKNOWN, /* It opens its sentence, or the text around it shows nothing by its capitals. */
    CASING_LOWER,
    CASING_CAPITAL,
    CASINGS,
} casing;

/* A plain value, good for the lexicon it was made with. */
typedef struct {
    uint32_t words[CONTEXT_WORDS_MAX]; /* The known words, in order, without the term itself. */
    uint32_t word_count;
    uint32_t token_count;    /* Of the whole sentence. */
    uint64_t beside[FLANKS]; /* The hashes of the tokens next to it, or 0 at the end of the sentence. */
    uint64_t fingerprint;    /* Of the tokens around it. It is the same in any lexicon. */
    int64_t time_s;          /* Of its story, or TIME_NONE. */
    casing typed;
    uint8_t joined[FLANKS];           /* How many tokens run on from it with no punctuation between. */
    int8_t places[CONTEXT_WORDS_MAX]; /* Of the words: -1 is just before the term, and 1 just after. */
    bool borrowed; /* It is a use of the term's plural, and only helps to tell senses apart. */
} use_context;

/* Where a term stands in a text, in tokens. A count of 0 is nowhere. */
typedef struct {
    uint32_t first, count;
} token_range;

/* The term's first use from token `from` on, or failing that an inflected form's. */
token_range context_locate(const tokenized_text *text, span spelling, uint32_t from);
/* The use of the term, or of a form of it, that holds the token. */
token_range context_locate_at(const tokenized_text *text, span spelling, uint32_t at);
/* If the use is nowhere, the start of the text stands for its context. */
use_context context_at(const lexicon *lex, const tokenized_text *text, token_range use);

/* The known word at a place, or TERM_NONE. */
uint32_t context_word_at(const use_context *c, int place);
/* How much a term tells about its surroundings, from near 0 for "the" to near 1: its smooth inverse frequency
 * (Arora, Liang and Ma, ICLR 2017). */
float context_weight(const lexicon *lex, uint32_t term);
/* How much the context's nth word counts for where it stands: a half, five tokens from the term. */
float context_nearness(const use_context *c, uint32_t n);
