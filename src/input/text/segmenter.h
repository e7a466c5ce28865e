/* Unicode text segmentation (UAX #29) into sentences and words. ICU has the last word: a fast path answers
 * for the characters that make up nearly all English text, and is tested against it. */
#pragma once

#include "input/text/structural_index.h"

#include <stdint.h>
#include <unicode/ubrk.h>

typedef struct {
    uint32_t start, end;
    bool plain; /* Known to hold only ASCII letters and digits. */
} piece;

/* Start from {0}, and free `items`. */
typedef struct {
    piece *items;
    size_t count, capacity;
} pieces;

/* Start from {0}. */
typedef struct {
    bool icu_only;
    UBreakIterator *words, *sentences; /* Opened when first needed. */
    char *masked;                      /* Scratch space. */
    size_t masked_capacity;
} segmenter;

void segmenter_free(segmenter *s);

/* These refill *out with offsets into their text. Sentences cover the paragraph, spaces included. It is
 * part of the text of `index`. */
void segmenter_find_sentences(segmenter *s, const structural_index *index, span paragraph, pieces *out);
/* Only words and numbers, without the punctuation between them. '_', '@' and ':' part words, whatever the
 * version of ICU thinks of them. `from` is 0, or at a space. */
void segmenter_find_words(segmenter *s, span text, uint32_t from, pieces *out);

/* The character that starts at *at, or that ends there, moving *at past it. A bad byte gives U+FFFD. */
static inline UChar32 character_next(span text, uint32_t *at)
{
    UChar32 c;
    U8_NEXT_OR_FFFD(text.data, *at, text.size, c);
    return c;
}

static inline UChar32 character_previous(span text, uint32_t *at)
{
    UChar32 c;
    int32_t place = (int32_t)*at;
    U8_PREV_OR_FFFD((const uint8_t *)text.data, 0, place, c);
    *at = (uint32_t)place;
    return c;
}
