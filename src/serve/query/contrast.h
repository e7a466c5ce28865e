/* How a term differs between two sets of stories that have none in common. Each call adds to the result, and
 * to the record of each side. */
#pragma once

#include "serve/query/session.h"

enum { SIDES = 2 };
#define SIGNIFICANCE 0.05

typedef struct {
    story_filter stories;
    json_object *record;
} side;

/* `before` and `after`. */
extern const char *const side_names[SIDES];

/* The senses, their shares and their sentences, and each side's evidence. `typed` may be a sense's id. Sets
 * the result's `word`, the term that the calls below take. */
status contrast_senses(query *q, span typed, const side *sides, size_t examples, json_object *result,
                       error *err);
/* Each side's exact counts, and its rate with an interval; the result's `rate` compares them. */
status contrast_rates(query *q, span term, const side *sides, json_object *result, error *err);
/* Each side's `collocates` and `words`: those that stand beside the term markedly more often there. */
status contrast_collocates(query *q, span term, const side *sides, error *err);
