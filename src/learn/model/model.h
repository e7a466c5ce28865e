/* The learner's state: vocabulary, pair counts, embedding and atoms. It is a function of the config and the
 * stories added, whatever the pool's size and whenever previews were taken. One thread at a time. */
#pragma once

#include "base/pool.h"
#include "input/text/tokenized_text.h"
#include "learn/model/round.h"

typedef struct model model;

typedef struct {
    size_t memory_bytes; /* The model's own share of the budget. */
    double half_life_s;
    period_kind period;
    uint64_t seed;
    uint64_t
        atom_id_offset; /* Added in previews, so that a model that replaces another reuses none of its ids. */
} model_config;

typedef struct {
    uint64_t stories, tokens, rounds; /* Totals, not decayed. */
    uint64_t terms_admitted, terms_evicted, pairs_evicted, steps_refused, atoms_retired;
    uint64_t pair_bytes;
    int64_t time_s; /* Stream time, or TIME_NONE. */
    uint32_t terms;
} model_stats;

/* The pool is borrowed, and may be NULL. */
model *model_new(const model_config *config, pool *threads);
void model_free(model *m);

/* Adds a story's sentences, except those marked as furniture, to the open round. `number` names the story in
 * chunks; a long one may come in parts, under one number. time_s may be TIME_NONE. Returns true when the
 * round is due: call model_learn before the next.
 */
bool model_add(model *m, uint64_t number, int64_t time_s, uint64_t source_hash, const tokenized_text *text);
/* Closes the round and learns from it. */
round_view model_learn(model *m);

/* The word or two-word phrase enters the vocabulary at its next use, however rare. Views stay valid. */
void model_admit(model *m, span spelling);

typedef enum {
    PREVIEW_QUICK,    /* Moves the terms that are new or due. For a timer. */
    PREVIEW_THOROUGH, /* Moves every term and atom. For a flush or an exit. */
} preview_effort;

/* Brings a copy up to date with the open round, retrofits its vectors, and leaves the model as it was. */
round_view model_preview(model *m, preview_effort effort);
/* Has the pool begin on what model_preview will be asked for. The model may be saved meanwhile. */
void model_start_preview(model *m, preview_effort effort);
/* Ends the last view, and gives back its memory. Adding or learning does so too. */
void model_end_preview(model *m);

/* The figures for pairs are of the round before last, until a preview or a save. */
model_stats model_get_stats(const model *m);

/* Writes all of the state, the open round included. Equal states give equal bytes. */
void model_save(model *m, sink *s);
/* NULL, with the source failed, if the bytes make no sense. The config's half-life, period and seed must be
 * those it was saved with. Memory may differ: with less, the next round evicts. */
model *model_load(const model_config *config, pool *threads, source *s);
