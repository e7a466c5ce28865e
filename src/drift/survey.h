/* One round's pass over the dossiers: every term's new uses are counted for its trend and its senses, and the
 * terms whose trends urge it most are tested in full. */
#pragma once

#include "drift/finding.h"
#include "drift/harvest.h"

typedef struct {
    uint32_t term;
    turn turn;
} term_turn;

typedef struct {
    term_turn *turns;  /* In order of term. */
    finding *findings; /* With their verdicts; only those that are believed. */
    size_t turn_count, finding_count;
} survey;

typedef struct {
    dossiers *files;
    const space *space;
    const wishes *asked;
    const harvest *harvest;
    int32_t last_day; /* That of the round before. */
    size_t effort;    /* How many uses may be put to the test, besides those of watched terms. */
} survey_plan;

survey survey_run(const survey_plan *plan, pool *threads);
void survey_free(survey *s);
