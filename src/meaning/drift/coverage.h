/* Which tokens of the window some candidates cover. Candidates that share no token cannot overlap, so this
 * spares comparing each with all the others. */
#pragma once

#include "meaning/drift/candidates.h"

typedef struct {
    uint32_t first, end; /* Its tokens. */
    uint32_t member, next;
} covered_use;

typedef struct {
    uint32_t *heads; /* For each story, a list of uses. Links count from 1. */
    covered_use *uses;
    uint32_t count, capacity;
} coverage;

coverage coverage_new(const recent_text *t);
void coverage_free(coverage *c);

/* `member` is the caller's number for the candidate. */
void coverage_add(coverage *c, const candidate *added, uint32_t member);
/* Sets marks[member] for each member with a use that touches one of the candidate's. */
void coverage_mark_touching(const coverage *c, const candidate *asked, bool *marks);
