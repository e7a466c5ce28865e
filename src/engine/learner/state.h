/* All that the learner knows, in memory and in its stores. It is a function of the archive's queue up to
 * totals.story, so a checkpoint is only a shortcut. One thread at a time. */
#pragma once

#include "engine/engine.h"
#include "engine/learner/interpreter.h"
#include "engine/learner/passage.h"
#include "engine/learner/task.h"
#include "input/text/repeats.h"

/* Reprints and stories that are left out change these, so they are in checkpoints but not in the digest. */
typedef struct {
    uint64_t generation, story; /* The last that was taken whole. */
    uint64_t position;          /* All of the journal before this is learned. The learner sets it. */
    uint64_t reprints, other_language, set_aside;
} state_totals;

typedef struct {
    state_totals totals;
    uint64_t changes; /* Rises with each change to the rest. */
    bool is_within_story;
    indexer *indexer;
    model *model;
    repeats *repeats;
    interpreter *interpreter;
    const archive_totals *archived;
    pool *threads;
} state;

/* Opens the stores and takes up a checkpoint's body, or starts from nothing if `saved` is NULL. Bytes that
 * make no sense fail the source, with ERR_CORRUPT. Close the state in any case. */
status state_open(state *s, const engine_config *config, archive *a, pool *threads, source *saved,
                  error *err);
/* After any failure, only this may be called. */
void state_close(state *s);

/* Indexes the passage, and learns from it unless it is a repeat. If it sets *round_due, call state_learn
 * next. */
status state_take(state *s, const passage *p, task_item *item, bool *round_due, error *err);
/* Learns from the round, sets the model's decayed count of tokens, and leaves the round being interpreted.
 * Until state_settle, the archive may only be read, and the state only be given more passages and rounds. */
status state_learn(state *s, double *model_tokens, error *err);
status state_settle(state *s, error *err);

/* As model_start_preview, for a state that is settled. */
void state_start_preview(state *s, preview_effort effort);

/* Writes a checkpoint's body, and returns the digest. */
uint64_t state_save(const state *s, sink *out);
uint64_t state_digest(const state *s);
