/* The second stage of the learner's pipeline. It finds what a round means, its new terms and changes of
 * sense, and stores the events, while the model goes on to the next round. Only the learner's thread calls
 * it. */
#pragma once

#include "engine/engine.h"
#include "keep/archive/indexer.h"
#include "learn/model/model.h"

typedef struct interpreter interpreter;

/* The indexer and the pool are borrowed. On failure *out is NULL. */
status interpreter_open(const engine_config *config, indexer *ix, uint64_t generation, pool *threads,
                        interpreter **out, error *err);
void interpreter_close(interpreter *in); /* Waits for its round. NULL is fine. */

/* Takes what it needs of the round that the model has just learned, has the indexer store the round's
 * stories, and goes on by itself. The indexer must not flush again until interpreter_await. */
status interpreter_start(interpreter *in, const round_view *round, bool is_replay, error *err);
/* Call it before any other function, except for stats. After a failure, only interpreter_close may be called.
 */
status interpreter_await(interpreter *in, error *err);

/* Invites to the model the new terms of the last round that was started. */
void interpreter_invite(interpreter *in, model *m);

typedef struct {
    event_log_stats event_log;
    uint32_t terms_not_screened;
} interpreter_stats;

/* As of the last round that was awaited. */
interpreter_stats interpreter_get_stats(const interpreter *in);
/* Frees its copy of the lexicon, to make room for a preview. */
void interpreter_shrink(interpreter *in);

/* Equal states give equal bytes. */
void interpreter_save(const interpreter *in, sink *s);
/* Bytes that make no sense fail the source. */
void interpreter_load(interpreter *in, uint32_t term_count, source *s);
