/* All that the learner knows, in memory and in its stores. It is a function of the journal up to
 * totals.position, so a checkpoint and a replay rebuild it. One thread at a time. */
#pragma once

#include "base/thread.h"
#include "engine/engine.h"
#include "model/model.h"
#include "store/keys.h"
#include "store/uses.h"
#include "text/repeats.h"

/* Resends and refusals change these, so they are in checkpoints but not in the digest. */
typedef struct {
    uint64_t position;
    uint64_t exact_repeats, rejected, future_dates, other_language, lost_bytes;
} state_totals;

/* A round's uses are sampled and stored while the model is still learning from it. */
typedef struct {
    bool has_thread; /* With one worker it is done in line. */
    named_thread thread;
    round_view round;
    error outcome;
} sampling;

typedef struct {
    state_totals totals;
    uint64_t key_count; /* Each change to the rest comes with a new key. */
    model *model;
    repeats *repeats;
    chronicle *chronicle;
    keys *keys;
    uses *uses;
    sampling sampling;
} state;

/* Opens the stores and takes up a checkpoint's body, or starts from nothing if `saved` is NULL. Bytes that
 * make no sense fail the source, with ERR_CORRUPT. Close the state in any case. */
status state_open(state *s, const engine_config *config, pool *threads, source *saved, error *err);
/* Drops what was not synced. After any failure, only this may be called. */
void state_close(state *s);

/* Whether a checkpoint is of no use without this file. */
bool state_needs_database(const database_schema *schema);

/* Counts the document as a repeat, or adds it as a story. If it sets *round_due, call state_learn next. */
status state_take(state *s, const document *doc, reading *words, bool *round_due, error *err);
/* These two give a lexicon that is valid until the state is next called. */
status state_learn(state *s, const lexicon **out, error *err);
status state_preview(state *s, preview_effort effort, const lexicon **out, error *err);

/* Makes the stores durable, as they must be before a checkpoint is written. */
status state_sync(state *s, error *err);
/* Writes a checkpoint's body, and returns the digest. */
uint64_t state_save(const state *s, sink *out);
uint64_t state_digest(const state *s);
