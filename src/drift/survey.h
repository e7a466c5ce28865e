/* One round's pass over the dossiers: every term's new uses are counted for its trend and its senses, and the
 * terms whose trends urge it most are tested in full. */
#pragma once

#include "drift/finding.h"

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
    uint32_t first_story; /* Of the round. */
    size_t tests;         /* How many terms to test, besides the watched ones. */
} survey_plan;

survey survey_run(const survey_plan *plan, pool *threads);
void survey_free(survey *s);
