#include "drift/cloud.h"

#include "base/memory.h"

enum { AHEAD = 3 }; /* Uses whose rows are on their way from memory. */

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
