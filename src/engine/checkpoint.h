/* A checkpoint is the learner's state in a sealed file, named for its position in the journal. The folder
 * keeps the last two, and the journal from the older one on. */
#pragma once

#include "engine/state.h"
#include "store/sealed.h"

extern const series checkpoint_series;
extern const sealed_format checkpoint_format;

/* Opens the state from the newest checkpoint that is whole, or from nothing if the journal reaches back so
 * far. Damaged ones are then reported, counted and removed. Close the state in any case. */
status checkpoint_recover(state *s, const engine_config *config, pool *threads, uint64_t *damaged_count,
                          error *err);

/* Call state_sync first. `last_position` is that of the checkpoint before, or 0. A failure harms neither the
 * state nor the earlier checkpoints. */
status checkpoint_write(const state *s, const char *dir, uint64_t last_position, uint64_t *digest,
                        error *err);
