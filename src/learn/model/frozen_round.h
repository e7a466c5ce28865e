/* A round that no longer depends on the model, so that other threads can read it while the model learns on.
 */
#pragma once

#include "learn/model/round.h"

/* Start from {0}. Only `view` is for others to read. */
typedef struct {
    round_view view;
    lexicon lexicon;
    round_buffer buffered;
    uint32_t *renumbered;
} frozen_round;

/* Frees the round's text, and keeps its lexicon, so that the next round need copy only the vectors that
 * moved. */
void frozen_round_drop_text(frozen_round *f);
void frozen_round_free(frozen_round *f);
