/* The latest uses of words outside the vocabulary, in fixed memory. A word that gets in has its earlier uses
 * counted from here, so its first vector rests on all that was seen of it. */
#pragma once

#include "learn/sketch/round_buffer.h"
#include "learn/sketch/windows.h"

typedef struct oov_contexts oov_contexts;

oov_contexts *oov_contexts_new(size_t memory_bytes);
void oov_contexts_free(oov_contexts *b);

/* Keeps the uses of the round buffer's OOV words that stayed outside. When it is full, they replace the
 * oldest. */
void oov_contexts_add(oov_contexts *b, const round_buffer *d, const windows *w);
/* The uses of the terms from `first_new` on. The caller frees the items. */
past_uses oov_contexts_recall(const oov_contexts *b, const vocabulary *terms, uint32_t first_new);
/* Keeps each use with this chance. */
void oov_contexts_decay(oov_contexts *b, float factor, uint64_t seed);
void oov_contexts_renumber(oov_contexts *b, const renumbering *change);

void oov_contexts_save(const oov_contexts *b, sink *s);
/* Fills an empty backlog, which may be of another size than the saved one. */
void oov_contexts_load(oov_contexts *b, uint32_t term_count, source *s);
