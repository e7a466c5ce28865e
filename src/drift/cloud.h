/* A trail's uses as points. A point is its context's unit vector followed by its form: the words that touch
 * it and its capital, hashed. The context tells subjects apart, and the form ties a sense's stories together.
 */
#pragma once

#include "drift/space.h"
#include "drift/trail.h"

enum {
    FORM_DIMENSIONS = 32,
    POINT_DIMENSIONS = SPACE_DIMENSIONS + FORM_DIMENSIONS,
};

typedef struct {
    const trail *trail;
    float points[TRAIL_USES_MAX][POINT_DIMENSIONS];
    float squares[TRAIL_USES_MAX]; /* Their squared lengths. */
} cloud;

/* The trail is borrowed. */
void cloud_fill(cloud *c, const space *s, const trail *t);
