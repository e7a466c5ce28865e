/* A sense of the inventory that appeared or grew, as a finding. */
#pragma once

#include "drift/finding.h"

typedef struct {
    span word;
    bool is_new;    /* Or else it was there, and rose. */
    bool is_phrase; /* One neighbour goes with most of its uses. */
    int32_t since_day;
    float share_before, share_after; /* Of the word's stories. */
    float stories, days;
    float similarity; /* The cosine with the nearest older sense. */
    float capitals;   /* The share of its uses that have one. */
} sense_growth;

finding *sense_finding_add(findings *list, const sense_growth *growth);
