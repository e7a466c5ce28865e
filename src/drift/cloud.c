#include "drift/cloud.h"

#include "base/hash.h"
#include "base/memory.h"

enum { AHEAD = 3 }; /* Uses whose rows are on their way from memory. */

#define NEIGHBOUR_WEIGHT 0.5f
#define CAPITAL_WEIGHT 0.25f

/* The first dimension is for the capital. Each neighbour marks four of the rest, so two seldom coincide. */
static void add_form(const space *s, const sighting *u, float *form)
{
    memset(form, 0, FORM_DIMENSIONS * sizeof *form);
    if (u->flags & SIGHTING_CASED)
        form[0] = u->flags & SIGHTING_CAPITAL ? CAPITAL_WEIGHT : -CAPITAL_WEIGHT;
    for (unsigned side = 0; side < SIDE_COUNT; side++) {
        uint32_t word = u->neighbours[side];
        if (word == TERM_NONE)
            continue;
        uint64_t hash = hash_pair(s->lex->hashes[word], side);
        float weight = NEIGHBOUR_WEIGHT * (0.5f + 0.5f * s->weights[word]);
        for (int mark = 0; mark < 4; mark++, hash >>= 16)
            form[1 + (((hash & 0x7fff) * (FORM_DIMENSIONS - 1)) >> 15)] +=
                hash & 0x8000 ? weight / 2 : -weight / 2;
    }
}

void cloud_fill(cloud *c, const space *s, const trail *t)
{
    c->trail = t;
    for (size_t i = 0; i < MIN(t->count, AHEAD); i++)
        space_prefetch(s, &t->items[i]);
    for (size_t i = 0; i < t->count; i++) {
        if (i + AHEAD < t->count)
            space_prefetch(s, &t->items[i + AHEAD]);
        space_embed(s, &t->items[i], c->points[i]);
        add_form(s, &t->items[i], c->points[i] + SPACE_DIMENSIONS);
        c->squares[i] = vector_dot(c->points[i], c->points[i], POINT_DIMENSIONS);
    }
}
