/* Footers, bylines, datelines and templates, known by how they recur. docs/text.md has the rules. */
#pragma once

#include "base/document.h"
#include "input/text/tokenized_text.h"

typedef struct furniture furniture;

enum { FURNITURE_BYTES = 3 << 20 };

furniture *furniture_new(void);
void furniture_free(furniture *f);

/* Sets SENTENCE_FURNITURE, after cutting off a dateline or a stock ending as a sentence of its own. */
void furniture_mark(furniture *f, const document *doc, tokenized_text *r);
/* Learns from the document that was marked last. Leave out true copies, or a much-copied story would become
 * furniture. */
void furniture_learn(furniture *f);

void furniture_save(const furniture *f, sink *s);
void furniture_load(furniture *f, source *s);
