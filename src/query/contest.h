/* A testbed's line-ups, on the model of a data folder. */
#pragma once

#include "formats/readers/testbed.h"
#include "query/query.h"
#include "senses/lineup.h"

typedef struct {
    const char *typed; /* As in the testbed. */
    uint32_t term, owner;
} contestant;

/* Open to read. Suspects are numbered as the testbed's rows. */
typedef struct {
    suspect *suspects;
    contestant *words; /* Those that the model knows, in the testbed's order. */
    size_t word_count, unknown_count;
    lineup *lineup;
    query *query;
    error failure; /* The first, in reading uses. */
} contest;

/* Borrows the query and the testbed, and must not be moved afterwards. Close it in either case. */
status contest_open(contest *c, query *q, const testbed *t, error *err);
void contest_close(contest *c);

/* Readies `lineup` for parades of one word's senses. */
status contest_study(contest *c, const contestant *word, error *err);
