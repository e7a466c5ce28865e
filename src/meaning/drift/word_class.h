/* What the detector knows of a language before it has read any: closed classes of words, cue words, plurals
 * and a word list. It is all data, in word_class.c. Words of other languages have no class but their cues. */
#pragma once

#include "input/text/tokenized_text.h"

enum {
    WORD_FUNCTION = 1 << 0, /* No expression that bursts begins or ends with it. */
    WORD_DETERMINER = 1 << 1,
    WORD_ARTICLE = 1 << 2,
    WORD_PREPOSITION = 1 << 3,
    WORD_BEFORE_VERB = 1 << 4, /* to, would, they */
    WORD_NAMING = 1 << 5,      /* What follows is spoken of as words: dubbed, term. */
    WORD_CALLING = 1 << 6,     /* It may be: called. */
    WORD_HEDGE = 1 << 7,       /* It makes that sure: the so of so-called. */
    WORD_GLOSS = 1 << 8,       /* After a comma, it starts an explanation: or, which. */
    WORD_PERSONAL = 1 << 9,    /* It stands beside a person's name: Mr., said. */
    WORD_CALENDAR = 1 << 10,
    WORD_LISTED = 1 << 11,      /* The word list has it in lower case, */
    WORD_LISTED_NAME = 1 << 12, /* or with a capital. */
    WORD_PARTICIPLE = 1 << 13,  /* By its ending: -ed, and the adverb's -ly. */
    WORD_ABSTRACT = 1 << 14,    /* By its ending: -ing, -tion, -ism. */
    WORD_COPULA = 1 << 15,      /* An adjective is likely to follow: is, very. */
};

#define WORD_LOST "?" /* Stands for a word that is not known. It counts as a function word. */

typedef struct word_classes word_classes;

word_classes *word_classes_new(void);
void word_classes_free(word_classes *c); /* NULL is fine. */
uint16_t word_classes_of(const word_classes *c, span spelling);

/* The cue classes alone, from WORD_DETERMINER to WORD_PERSONAL, without the cost of the table. */
bool word_is(span spelling, uint16_t cue_class);

typedef struct {
    char text[TOKEN_BYTES_MAX + 4];
    size_t size;
} word_form;

/* By rule, so not always a word. The singular of a singular is itself. */
word_form word_singular(span spelling);
word_form word_plural(span singular);
/* What signer, signers and signing share. */
span word_stem(span spelling);

static inline span word_form_span(const word_form *form)
{
    return (span){form->text, form->size};
}
