/* All that a round changes, and that a preview therefore copies. */
#pragma once

#include "learn/embed/embedding.h"
#include "learn/model/discourse.h"
#include "learn/model/schedule.h"

typedef struct {
    double tokens; /* Decayed. */
    vocabulary terms;
    pairs *pairs;
    schedule schedule;
    embedding embedding;
    discourse discourse;
} parameters;

parameters parameters_new(void);
/* The copy borrows the pair counts, so it must be freed before the original changes. */
parameters parameters_copy(parameters *k);
/* Leaves {0}, which may be freed again. */
void parameters_free(parameters *k);

void parameters_decay(parameters *k, uint64_t epochs);
void parameters_renumber(parameters *k, const renumbering *change, pool *threads);

void parameters_save(const parameters *k, sink *s);
/* Fills new knowledge. */
void parameters_load(parameters *k, source *s);
