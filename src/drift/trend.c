#include "drift/trend.h"

#include "base/memory.h"

#include <math.h>

enum { N = POINT_DIMENSIONS };
#define USUAL_USES 192.f  /* The memory of the slow mean. */
#define LATELY_KEEP 0.97f /* What the fast sum keeps at each use. */
#define UNREST_FIRST 0.5f
#define UNREST_RATE 0.05f
#define UNREST_MAX 3.f

/* Returns the sum of their squared lengths. */
static float add_points(const cloud *c, float *sum)
{
    float squares = 0;
    for (size_t i = 0; i < c->trail->count; i++) {
        vector_add(sum, 1, c->points[i], N);
        squares += c->squares[i];
    }
    return squares;
}

void trend_begin(trend *t, const cloud *past, uint32_t first_story, uint32_t last_story)
{
    float mean[N] = {0};
    *t = (trend){.unrest = UNREST_FIRST,
                 .uses = (float)past->trail->count,
                 .stories = (float)(last_story - first_story) + 1,
                 .last_story = last_story};
    add_points(past, mean);
    vector_scale(mean, 1 / t->uses, N);
    vector_to_half(t->usual, mean, N);
}

/* Most words move with the news all the time. What marks a new sense is a move that is large for this word,
 * that leads away from its usual contexts rather than to one side, and that comes on top of its usual uses.
 */
static float urge_of(const trend *t, float excess, float retreat, float count, float stories)
{
    float unusual = excess / (t->unrest + 0.2f), pace = (count + 1) / (t->uses * stories / t->stories + 1);
    return unusual * unusual * expf(5 * retreat) * pace * sqrtf(pace * sqrtf(count / t->uses));
}

float trend_add(trend *t, const cloud *fresh, uint32_t last_story)
{
    float usual[N], lately[N], departure[N] = {0};
    float count = (float)fresh->trail->count, stories = (float)(last_story - t->last_story);
    vector_from_half(usual, t->usual, N);
    vector_from_half(lately, t->lately, N);
    float squares = add_points(fresh, departure), usual_square = vector_dot(usual, usual, N);
    squares += count * usual_square - 2 * vector_dot(departure, usual, N);
    vector_add(departure, -count, usual, N);

    float keep = powf(LATELY_KEEP, count);
    t->chance = t->chance * keep * keep + MAX(squares, 1e-6f);
    vector_scale(lately, keep, N);
    vector_add(lately, 1, departure, N);
    float lately_square = vector_dot(lately, lately, N), excess = MAX(lately_square / t->chance - 1, 0);
    float retreat = -vector_dot(lately, usual, N) / sqrtf(usual_square * lately_square + 1e-9f);
    float urge = urge_of(t, excess, retreat, count, stories);

    float kept = MIN(USUAL_USES / (t->uses + count), 1);
    t->uses = (t->uses + count) * kept;
    t->stories = (t->stories + stories) * kept;
    t->last_story = last_story;
    t->unrest += UNREST_RATE * (MIN(excess, UNREST_MAX) - t->unrest);
    vector_add(usual, 1 / (t->uses + count), departure, N);
    vector_to_half(t->usual, usual, N);
    vector_to_half(t->lately, lately, N);
    return urge;
}

void trend_put(sink *s, const trend *t)
{
    PUT_ARRAY(s, t->usual, N);
    PUT_ARRAY(s, t->lately, N);
    put_f32(s, t->chance);
    put_f32(s, t->unrest);
    put_f32(s, t->uses);
    put_f32(s, t->stories);
    put_u32(s, t->last_story);
}

trend trend_get(source *s)
{
    trend t;
    GET_ARRAY(s, t.usual, N);
    GET_ARRAY(s, t.lately, N);
    t.chance = get_f32(s);
    t.unrest = get_f32(s);
    t.uses = get_f32(s);
    t.stories = get_f32(s);
    t.last_story = get_u32(s);
    source_require(s, t.chance >= 0 && t.unrest >= 0 && t.uses > 0 && t.stories > 0);
    return t;
}
