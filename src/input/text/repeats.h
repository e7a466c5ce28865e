/* Notices copies of earlier stories, and the furniture around new ones, in a fixed amount of memory. The same
 * texts in the same order give the same verdicts. One thread at a time. */
#pragma once

#include "base/document.h"
#include "input/text/tokenized_text.h"

typedef struct repeats repeats;

typedef enum {
    REPEAT_NONE, /* A new story: learn from what is not furniture. */
    REPEAT_COPY, /* A re-served, lightly edited or syndicated copy of an earlier story. */
} repeat_kind;

typedef struct {
    repeat_kind kind;
    uint64_t story; /* For REPEAT_COPY, the number of the original. */
} repeat_verdict;

/* Totals since the start of the stream. */
typedef struct {
    uint64_t copies;
    uint64_t templates;                             /* New stories whose whole text is furniture. */
    uint64_t furniture_sentences, furniture_tokens; /* Marked in new stories. */
    uint64_t forgotten;                             /* Stories whose fingerprints made way for newer ones. */
} repeats_counts;

/* Never takes more than memory_bytes, apart from scratch space for one document. */
repeats *repeats_new(size_t memory_bytes);
void repeats_free(repeats *r); /* NULL is fine. */

/* Judges the document, whose tokenized text is `words`. A new story is remembered as `number`, and its
 * furniture is marked with SENTENCE_FURNITURE, for which a sentence may be cut in two. */
repeat_verdict repeats_admit(repeats *r, const document *doc, tokenized_text *words, uint64_t number);
repeats_counts repeats_count(const repeats *r);

void repeats_save(const repeats *r, sink *s);
/* Fills a new `r`, whose memory need not be that of the one saved. Check the source's `failed` afterwards. */
void repeats_load(repeats *r, source *s);
