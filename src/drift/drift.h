/* The drift detector: follows each term's uses from round to round and reports what changed. Its state is a
 * function of the config, the rounds and the wishes, whatever the pool's size. One thread at a time.
 * docs/drift-method.md explains the method. */
#pragma once

#include "drift/editor.h"
#include "drift/survey.h"

typedef struct drift drift;

typedef struct {
    size_t memory_bytes;
    uint64_t seed;
} drift_config;

typedef struct {
    uint64_t alerts, alerts_over_budget, uses_dropped;
} drift_stats;

/* A sense that was born from a finding's new uses. */
typedef struct {
    const finding *finding;
    sense_key sense;
    sense_key parent; /* The sense that it split from, or none. */
} birth;

/* What one round brought. Borrowed from the detector, and valid until it is next called. */
typedef struct {
    int64_t time_s; /* No use that was weighed is later, unless it is dated far ahead of the stream. */
    const finding *const *new_words;
    const birth *births;
    const term_turn *turns;
    const alert *alerts; /* Best first. */
    size_t new_word_count, birth_count, turn_count, alert_count;
} drift_report;

/* The pool is borrowed, and may be NULL. */
drift *drift_new(const drift_config *config, pool *threads);
void drift_free(drift *d);

/* Takes every closed round in turn. Until the stream has a date, this costs nothing and reports nothing. */
drift_report drift_round(drift *d, const round_view *round, const wishes *asked);
drift_stats drift_get_stats(const drift *d);
/* What it keeps between rounds. This visits every term. */
size_t drift_bytes(const drift *d);

/* Equal states give equal bytes. */
void drift_save(const drift *d, sink *s);
/* NULL, with the source failed, if the bytes make no sense for a model of so many terms. */
drift *drift_load(const drift_config *config, pool *threads, uint32_t term_count, source *s);
