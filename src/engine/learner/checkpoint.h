/* A checkpoint is the learner's state in a sealed file, named for its generation and its last story. The
 * folder keeps one. Without it, the learner starts from the archive's first story, and comes to the same
 * state. */
#pragma once

#include "engine/learner/state.h"
#include "keep/store/sealed.h"

extern const series checkpoint_series;
extern const sealed_format checkpoint_format;

/* Whether a checkpoint is of no use without this file. */
bool checkpoint_needs(const database_schema *schema);
/* Fails if there is a checkpoint and such a file is lost. Opening would make an empty one, and hide the loss.
 */
status checkpoint_check_stores(const char *dir, error *err);

/* Opens the state from the checkpoint of the archive's newest generation, or from nothing. A damaged one is
 * reported, counted and removed. Close the state in any case. */
status checkpoint_recover(state *s, const engine_config *config, archive *a, pool *threads,
                          uint64_t *damaged_count, error *err);

/* Commit the archive first. A failure harms neither the state nor the last checkpoint. */
status checkpoint_write(const state *s, const char *dir, uint64_t *digest, error *err);
