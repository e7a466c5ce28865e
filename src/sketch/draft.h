/* The text of the open round, before the vocabulary has been settled for it. */
#pragma once

#include "sketch/chunk.h"
#include "sketch/vocabulary.h"
#include "text/reading.h"

#define DRAFT_STRANGER 0x80000000u

typedef struct {
    chunk text; /* Its `words` and `phrases` are filled in by admission, and are not part of the state. */
    /* For each token its term in the vocabulary, or DRAFT_STRANGER plus its term in `strangers`. */
    uint32_t *tokens;
    vocabulary strangers;
    uint32_t story_capacity, sentence_capacity, token_capacity;
} draft;

draft draft_new(void);
void draft_free(draft *d);

/* Appends the story's sentences, less its furniture, and returns how many tokens they have. */
uint32_t draft_add(draft *d, const vocabulary *known, chunk_story story, const reading *text);

void draft_save(const draft *d, sink *s);
/* Fills an empty draft that was made against a vocabulary of term_count terms. */
void draft_load(draft *d, uint32_t term_count, source *s);
