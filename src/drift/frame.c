#include "drift/frame.h"

#include "base/memory.h"

#include <math.h>

enum { KIND_NONE, KIND_NUMBER, KIND_NAME, KIND_TELLING, KIND_FIRST_SMALL, KIND_COUNT = 128 };
#define SMALL_WEIGHT 1.5f /* Times the least weight of a context word. */

static unsigned kind_of(const space *s, const sighting *u, unsigned side)
{
    uint32_t word = u->neighbours[side];
    if (word == TERM_NONE)
        return KIND_NONE;
    if (s->lex->kinds[word] & TERM_NUMBER)
        return KIND_NUMBER;
    if (s->weights[word] < SMALL_WEIGHT * s->telling_weight)
        return KIND_FIRST_SMALL + s->lex->hashes[word] % (KIND_COUNT - KIND_FIRST_SMALL);
    unsigned capital = side == SIDE_LEFT ? SIGHTING_CAPITAL_LEFT : SIGHTING_CAPITAL_RIGHT;
    return u->flags & capital && u->flags & SIGHTING_CASED ? KIND_NAME : KIND_TELLING;
}

static void count_kinds(const space *s, const group *g, unsigned side, uint32_t *counts)
{
    for (uint32_t i = 0; i < g->count; i++)
        counts[kind_of(s, group_use(g, i), side)]++;
}

float frame_overlap(const space *s, const group *a, const group *b)
{
    float sum = 0;
    for (unsigned side = 0; side < SIDE_COUNT; side++) {
        uint32_t in_a[KIND_COUNT] = {0}, in_b[KIND_COUNT] = {0};
        count_kinds(s, a, side, in_a);
        count_kinds(s, b, side, in_b);
        for (size_t kind = 0; kind < KIND_COUNT; kind++)
            sum += sqrtf((float)(in_a[kind] * in_b[kind]));
    }
    return sum / sqrtf((float)MAX(a->count * b->count, 1));
}
