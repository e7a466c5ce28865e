#include "drift/trend.h"

#include "base/memory.h"

#include <math.h>

#define USUAL_USES 192.f  /* The memory of the slow mean. */
#define LATELY_KEEP 0.97f /* What the fast sum keeps at each use. */
#define URGE_KEEP 0.9f    /* What the urge keeps at each round with uses. */

static void fold(const float *context, size_t dimensions, float *out)
{
    memset(out, 0, TREND_DIMENSIONS * sizeof *out);
    for (size_t at = 0; at < dimensions; at += TREND_DIMENSIONS)
        vector_add(out, 1, context + at, MIN(TREND_DIMENSIONS, dimensions - at));
}

void trend_add(trend *t, const float *contexts, size_t count, size_t dimensions)
{
    enum { N = TREND_DIMENSIONS };
    float usual[N], lately[N], sum[N] = {0}, departure[N];
    vector_from_half(usual, t->usual, N);
    vector_from_half(lately, t->lately, N);
    for (size_t i = 0; i < count; i++) {
        fold(contexts + i * dimensions, dimensions, departure);
        vector_add(departure, -1, usual, N);
        vector_add(sum, 1, departure, N);
        vector_scale(lately, LATELY_KEEP, N);
        vector_add(lately, 1, departure, N);
        t->chance = t->chance * LATELY_KEEP * LATELY_KEEP + vector_dot(departure, departure, N);
    }
    /* A young mean moves half as fast as it could, so that a rare word's new uses stand out for longer. */
    t->seen = MIN(t->seen + (float)count, USUAL_USES);
    vector_add(usual, 1 / (t->seen + (float)count), sum, N);
    vector_to_half(t->usual, usual, N);
    vector_to_half(t->lately, lately, N);
    float excess = t->chance > 0 ? vector_dot(lately, lately, N) / t->chance - 1 : 0;
    t->urge = t->urge * URGE_KEEP + MAX(excess, 0) * sqrtf((float)count / t->seen);
}

void trend_put(sink *s, const trend *t)
{
    PUT_ARRAY(s, t->usual, TREND_DIMENSIONS);
    PUT_ARRAY(s, t->lately, TREND_DIMENSIONS);
    put_f32(s, t->seen);
    put_f32(s, t->chance);
    put_f32(s, t->urge);
}

trend trend_get(source *s)
{
    trend t;
    GET_ARRAY(s, t.usual, TREND_DIMENSIONS);
    GET_ARRAY(s, t.lately, TREND_DIMENSIONS);
    t.seen = get_f32(s);
    t.chance = get_f32(s);
    t.urge = get_f32(s);
    source_require(s, t.seen >= 0 && t.chance >= 0 && t.urge >= 0);
    return t;
}
