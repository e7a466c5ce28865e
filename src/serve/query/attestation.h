/* What the archive says of an expression that has been noticed: how it is typed, how far it has spread, its
 * first use, and the sentences that best explain it. Alerts and trends both show this. Repeats count, as in
 * every query, but are not quoted where there is a choice. */
#pragma once

#include "keep/archive/corpus.h"

#include <json.h>

enum { ATTESTATION_QUOTES_MAX = 3, ATTESTATION_READS_MAX = 24, SPARKLINE_WEEKS = 26 };

typedef struct {
    span term;
    int64_t since_s;           /* Uses from here on are the new ones. */
    int64_t until_s;           /* No story after this time counts, */
    uint64_t through;          /* nor after this number, but in the sparkline. */
    uint32_t reads;            /* How many new uses to choose among. */
    uint32_t quotes;           /* How many to give, of the new and of the old. */
    int64_t sparkline_until_s; /* Or TIME_NONE for no sparkline. */
} attestation_plan;

/* Adds `term` as typed; `since`, `stories`, `days` and `sources` of the new uses; `stories_before`; `first`
 * and `first_use`; the citations `after`, best first, and `before`, latest first; and `sparkline`. */
status attestation_add(corpus *c, const attestation_plan *plan, json_object *record, error *err);

/* A new JSON string: the spelling, with spaces between its words. */
json_object *spelling_with_spaces(span spelling);
