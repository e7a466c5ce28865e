/* A testbed's line-ups, on the model of a data folder. */
#pragma once

#include "input/formats/readers/testbed.h"
#include "meaning/senses/lineup.h"
#include "serve/query/query.h"

typedef struct {
    const char *typed; /* As in the testbed. */
    uint32_t term, owner;
} lineup_target;

/* Open to read. Suspects are numbered as the testbed's rows. */
typedef struct {
    suspect *suspects;
    lineup_target *words; /* Those that the model knows, in the testbed's order. */
    size_t word_count, unknown_count;
    lineup *lineup;
    query *query;
    error failure; /* The first, in reading uses. */
} lineup_run;

/* Borrows the query and the testbed, and must not be moved afterwards. Close it in either case. */
status lineup_run_open(lineup_run *c, query *q, const testbed *t, error *err);
void lineup_run_close(lineup_run *c);

/* Readies `lineup` for parades of one word's senses. */
status lineup_run_study(lineup_run *c, const lineup_target *word, error *err);
