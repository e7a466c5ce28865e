/* One use of a term: the words around it, and how it was typed. */
#pragma once

#include "model/lexicon.h"
#include "text/reading.h"

enum { CONTEXT_REACH = 32 }; /* Tokens on each side. */

typedef enum {
    CASING_UNKNOWN, /* It opens its sentence, or the text around it shows nothing by its capitals. */
    CASING_LOWER,
    CASING_CAPITAL,
} casing;

/* A plain value, good for the lexicon it was made with. */
typedef struct {
    uint32_t words[2 * CONTEXT_REACH]; /* The known words, in order, without the term itself. */
    int8_t places[2 * CONTEXT_REACH];  /* -1 is just before the term, and 1 just after. */
    uint32_t word_count;
    uint32_t token_count; /* Of the whole text. */
    casing typed;
    bool found;    /* Whether the text has the term, or a form of it. */
    bool borrowed; /* It is a use of the term's plural, and only helps to tell senses apart. */
} context;

/* The context of the term's first use in the text, or failing that of an inflected form's. If there is
 * neither, the start of the text stands for it. */
context context_of(const lexicon *lex, uint32_t term, const reading *text);

/* How much a term tells about its surroundings, from near 0 for "the" to near 1: its smooth inverse frequency
 * (Arora, Liang and Ma, ICLR 2017). */
float context_weight(const lexicon *lex, uint32_t term);
/* How much the context's nth word counts for where it stands: a half, five tokens from the term. */
float context_nearness(const context *c, uint32_t n);
