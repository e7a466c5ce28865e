/* The text of the open round, before the vocabulary has been settled for it. */
#pragma once

#include "input/text/tokenized_text.h"
#include "learn/sketch/chunk.h"
#include "learn/sketch/vocabulary.h"

#define OOV_FLAG 0x80000000u

typedef struct {
    chunk text; /* Its `words` and `phrases` are filled in by admission, and are not part of the state. */
    /* For each token its term in the vocabulary, or OOV_FLAG plus its term in `OOV words`. */
    uint32_t *tokens;
    vocabulary oov_words;
    uint32_t story_capacity, sentence_capacity, token_capacity;
} round_buffer;

round_buffer round_buffer_new(void);
void round_buffer_free(round_buffer *d);

/* Appends the story's sentences, less its furniture, and returns how many tokens they have. */
uint32_t round_buffer_add(round_buffer *d, const vocabulary *known, chunk_story story,
                          const tokenized_text *text);

void round_buffer_save(const round_buffer *d, sink *s);
/* Fills an empty round buffer that was made against a vocabulary of term_count terms. */
void round_buffer_load(round_buffer *d, uint32_t term_count, source *s);
