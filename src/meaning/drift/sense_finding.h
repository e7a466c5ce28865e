/* A sense of the inventory that appeared or grew, as a finding. Most such changes are an old meaning in a new
 * story. A new meaning is far from the older senses, and moves the word more than the words around it. */
#pragma once

#include "meaning/drift/bursts.h"
#include "meaning/drift/finding.h"

enum { GROWTH_CUES_MAX = 8 };

typedef struct {
    span word, cues[GROWTH_CUES_MAX];
    size_t cue_count;
    bool is_new; /* Or else it was there, and rose. */
    int32_t since_day;
    float share_before, share_after; /* Of the word's stories. */
    float stories;
    float similarity; /* The cosine with the nearest older sense. */
    float capitals;   /* The share of its uses that have one. */

    float cue_burst; /* Set by sense_finding_add: how many times its earlier rate a typical cue has. */
} sense_growth;

finding *sense_finding_add(findings *list, const bursts *b, sense_growth *growth);
