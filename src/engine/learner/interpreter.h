/* The second stage of the learner's pipeline. It finds what a round means, its new terms and changes of
 * sense, and stores the events, while the model goes on to the next round. Only the learner's thread calls
 * it. */
#pragma once

#include "engine/engine.h"
#include "keep/archive/corpus.h"
#include "learn/model/model.h"

typedef struct interpreter interpreter;

/* The corpus and the pool are borrowed. On failure *out is NULL. */
status interpreter_open(const engine_config *config, corpus *stories, uint64_t generation, pool *threads,
                        interpreter **out, error *err);
void interpreter_close(interpreter *in); /* Waits for its round. NULL is fine. */

/* These two hand it the round that the model has just learned. The first also invites to the model the new
 * terms of the round before: always here, so that it makes no difference when that one was finished. The
 * second needs the corpus to show the round's stories, and to be left alone until interpreter_await. */
void interpreter_take(interpreter *in, model *m);
void interpreter_start(interpreter *in, bool is_replay);
/* Call it before any other function, except the next. After a failure, only interpreter_close may be called.
 */
status interpreter_await(interpreter *in, error *err);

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
