/* The side of a finding that needs no vectors: the words that touch a term, and how it is typed. */
#pragma once

#include "drift/finding.h"

/* Some of a trail's uses, in order of date. */
typedef struct {
    const trail *trail;
    uint16_t places[TRAIL_USES_MAX];
    uint32_t count;
} group;

static inline const sighting *group_use(const group *g, uint32_t n)
{
    return &g->trail->items[g->places[n]];
}

/* Fills in the finding's cues, partner, echo, capitals and personal share. */
void wording_compare(const inquiry *q, const group *fresh, const group *old, finding *f);
