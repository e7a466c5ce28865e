/* A trail's uses as points: the unit vectors of their contexts. */
#pragma once

#include "drift/space.h"
#include "drift/trail.h"

typedef struct {
    const trail *trail;
    float points[TRAIL_USES_MAX][SPACE_DIMENSIONS];
} cloud;

/* The trail is borrowed. */
void cloud_fill(cloud *c, const space *s, const trail *t);
