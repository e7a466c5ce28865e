/* A trail's uses as points: the unit vectors of their contexts, in bytes, so that a whole cloud stays in
 * cache while it is searched. */
#pragma once

#include "drift/space.h"
#include "drift/trail.h"

typedef struct {
    const trail *trail;
    point points[TRAIL_USES_MAX];
} cloud;

/* Some of a trail's uses, in order of date. */
typedef struct {
    const trail *trail;
    uint16_t places[TRAIL_USES_MAX];
    uint32_t count;
} group;

static inline const sighting *group_use(const group *g, uint32_t i)
{
    return &g->trail->items[g->places[i]];
}

/* The trail is borrowed. */
void cloud_fill(cloud *c, const space *s, const trail *t);

/* Each point's product with a vector of length 1 or less. */
void cloud_project(const cloud *c, const float *direction, float *out);

/* Both write SPACE_DIMENSIONS values. */
void cloud_sum(const cloud *c, const group *g, float *out);
void cloud_sum_between(const cloud *c, uint32_t first, uint32_t end, float *out);
