/* A story's table of sentences, which leads from a position in the index to the bytes that were typed, so
 * that quoting a use needs only its own sentence to be tokenised again. */
#pragma once

#include "base/buffer.h"
#include "input/text/tokenized_text.h"

typedef struct {
    uint32_t position, position_count; /* As in the index. */
    uint32_t typed_at, typed_size;     /* In the whole title or text. */
    uint8_t flags;                     /* SENTENCE_ flags. */
} sentence_entry;

/* `before` is the entry that was last appended, or {0}. */
void sentence_table_append(buffer *table, const sentence_entry *before, const sentence_entry *s);
/* Finds the sentence that holds a position, in a table that starts at `first_position`. */
bool sentence_table_find(span table, uint32_t first_position, uint32_t position, sentence_entry *out);
