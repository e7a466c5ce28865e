/* The latest uses of words outside the vocabulary, in fixed memory. A word that gets in has its earlier uses
 * counted from here, so its first vector rests on all that was seen of it. */
#pragma once

#include "sketch/draft.h"
#include "sketch/windows.h"

typedef struct backlog backlog;

backlog *backlog_new(size_t memory_bytes);
void backlog_free(backlog *b);

/* Keeps the uses of the draft's strangers that stayed outside. When it is full, they replace the oldest. */
void backlog_add(backlog *b, const draft *d, const windows *w);
/* The uses of the terms from `first_new` on. The caller frees the items. */
past_uses backlog_recall(const backlog *b, const vocabulary *terms, uint32_t first_new);
/* Keeps each use with this chance. */
void backlog_decay(backlog *b, float factor, uint64_t seed);
void backlog_renumber(backlog *b, const renumbering *change);

void backlog_save(const backlog *b, sink *s);
/* Fills an empty backlog, which may be of another size than the saved one. */
void backlog_load(backlog *b, uint32_t term_count, source *s);
