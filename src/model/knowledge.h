/* All that a round changes, and that a preview therefore copies. */
#pragma once

#include "embed/embedding.h"
#include "model/discourse.h"
#include "model/schedule.h"

typedef struct {
    double tokens; /* Decayed. */
    vocabulary terms;
    pairs *pairs;
    schedule schedule;
    embedding embedding;
    discourse discourse;
} knowledge;

knowledge knowledge_new(void);
/* The copy borrows the pair counts, so it must be freed before the original changes. */
knowledge knowledge_copy(knowledge *k);
/* Leaves {0}, which may be freed again. */
void knowledge_free(knowledge *k);

void knowledge_decay(knowledge *k, uint64_t epochs);
void knowledge_renumber(knowledge *k, const renumbering *change, pool *threads);

void knowledge_save(const knowledge *k, sink *s);
/* Fills new knowledge. */
void knowledge_load(knowledge *k, source *s);
