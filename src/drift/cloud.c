#include "drift/cloud.h"

#include "base/memory.h"

enum { AHEAD = 4 }; /* Uses whose rows are on their way from memory. */
_Static_assert(TRAIL_USES_MAX <= INT16_MAX / POINT_LENGTH, "a sum of points must fit 16 bits");

void cloud_fill(cloud *c, const space *s, const trail *t)
{
    c->trail = t;
    for (size_t i = 0; i < MIN(t->count, AHEAD); i++)
        space_prefetch(s, &t->items[i]);
    for (size_t i = 0; i < t->count; i++) {
        if (i + AHEAD < t->count)
            space_prefetch(s, &t->items[i + AHEAD]);
        space_embed(s, &t->items[i], c->points[i]);
    }
}

void cloud_project(const cloud *c, const float *direction, float *out)
{
    points_best()->project(c->points, c->trail->count, direction, 1.f / POINT_LENGTH, out);
}

void cloud_sum(const cloud *c, const group *g, float *out)
{
    points_best()->sum(c->points, g->places, g->count, 1.f / POINT_LENGTH, out);
}

void cloud_sum_between(const cloud *c, uint32_t first, uint32_t end, float *out)
{
    group g;
    for (g.count = 0; first + g.count < end; g.count++)
        g.places[g.count] = (uint16_t)(first + g.count);
    cloud_sum(c, &g, out);
}
