/* From a round's candidates to its few findings: the best, each named whole, with its variants. */
#pragma once

#include "meaning/drift/alert_policy.h"
#include "meaning/drift/assessment.h"

typedef struct {
    const bursts *bursts;
    const candidates *candidates; /* Located. */
    const alert_policy *policy;
    const watchlist *asked;
    const exact_past *past;
} shortlist_input;

/* Adds changes in the language, best first; then the largest in the news; then those of watched words. */
status shortlist(const shortlist_input *in, findings *out, error *err);
