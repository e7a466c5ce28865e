/* The text of one round, as term numbers, with its furniture left out. */
#pragma once

#include "input/text/tokenized_text.h"
#include "learn/sketch/term.h"

typedef struct {
    uint64_t number; /* As given to model_add. */
    int64_t time_s;  /* Or TIME_NONE. */
    uint64_t source; /* caseless_hash of its name. */
    uint32_t first_sentence, sentence_count;
} chunk_story;

typedef struct {
    uint32_t first_token, token_count;
    uint32_t typed_at, typed_size; /* As in the tokenized text. */
    uint8_t flags;                 /* SENTENCE_ flags. */
} chunk_sentence;

typedef struct {
    chunk_story *stories;
    chunk_sentence *sentences;
    uint32_t *words;   /* For each token its word, or TERM_NONE outside the vocabulary. */
    uint32_t *phrases; /* For each token the phrase that it and the next make, or TERM_NONE. */
    uint8_t *flags;    /* For each token its TOKEN_ flags. */
    uint32_t story_count, sentence_count, token_count;
} chunk;

/* Whether a token has a capital that its place does not explain. */
static inline bool chunk_capital_tells(const chunk *text, const chunk_sentence *s, uint32_t at)
{
    return (text->flags[at] & TOKEN_CAPITAL) & (at != s->first_token) & !(s->flags & SENTENCE_TITLE);
}
