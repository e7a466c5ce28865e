/* Which terms to step. A term is due when a good part of its own counts is new, so that a bursting word moves
 * at once and work per token stays constant, or when the rest of the model has moved on without it. */
#pragma once

#include "base/codec.h"
#include "learn/sketch/term.h"

/* Start from {0}. */
typedef struct {
    uint32_t count;
    float *fresh;     /* For each term, what its row has gained since its last step. pairs_add adds to it. */
    float *staleness; /* The shares of the whole model that each round since then has renewed, summed. */
} schedule;

schedule schedule_copy(const schedule *s);
void schedule_free(schedule *s);

/* New terms are due at once. */
void schedule_grow(schedule *s, uint32_t count);
void schedule_renumber(schedule *s, const renumbering *change);
/* Lists the terms that are due after a round that brought the share `renewed` of all tokens, given each row's
 * total, and counts them as stepped. */
size_t schedule_take(schedule *s, const float *totals, float renewed, uint32_t *list);

void schedule_save(const schedule *s, sink *out);
/* Fills an empty schedule. */
void schedule_load(schedule *s, uint32_t count, source *in);
