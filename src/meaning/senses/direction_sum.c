#include "meaning/senses/direction_sum.h"

#include <math.h>
#include <string.h>

static const float SQUARED_LENGTH_MIN = 1e-6f; /* Less is rounding error: the term lies at the centre. */

void direction_sum_begin(direction_sum *s, const lexicon *lex, const float *target, float *out)
{
    s->lex = lex;
    s->target = target ? target : lex->centre;
    s->out = out ? memset(out, 0, lex->dimensions * sizeof *out) : NULL;
    s->centre_squared = vector_dot(lex->centre, lex->centre, lex->dimensions);
    s->centre_with_target = vector_dot(lex->centre, s->target, lex->dimensions);
    s->centre_multiple = 0;
    s->held = 0;
}

term_direction direction_sum_measure(const direction_sum *s, uint32_t term)
{
    term_direction d = {.vector = lexicon_vector(s->lex, term)};
    three_dots dots = vector_dots_half(d.vector, s->lex->centre, s->target, s->lex->dimensions);
    d.length = sqrtf(dots.own);
    float to_unit = d.length > 0 ? 1 / d.length : 0;
    float squared = d.length * to_unit - 2 * to_unit * dots.first + s->centre_squared;
    d.centre = squared > SQUARED_LENGTH_MIN ? 1 / sqrtf(squared) : 0;
    d.own = d.centre * to_unit;
    d.cosine = d.own * dots.second - d.centre * s->centre_with_target;
    return d;
}

static void add_held(direction_sum *s)
{
    vector_add_halves(s->out, s->multiples, s->vectors, s->held, s->lex->dimensions);
    s->held = 0;
}

void direction_sum_add(direction_sum *s, const term_direction *d, float weight)
{
    if (s->held == DIRECTIONS_HELD)
        add_held(s);
    s->vectors[s->held] = d->vector;
    s->multiples[s->held++] = weight * d->own;
    s->centre_multiple += weight * d->centre;
}

void direction_sum_end(direction_sum *s)
{
    add_held(s);
    vector_add(s->out, -s->centre_multiple, s->lex->centre, s->lex->dimensions);
}
