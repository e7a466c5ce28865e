#include "drift/outlets.h"

#include "base/vector.h"

#include <math.h>

#define LATELY_HALF_LIFE_DAYS 10.f
#define EVER_HALF_LIFE_DAYS 365.f
#define SURGE 2.5f

void outlets_age(outlets *o, int32_t days)
{
    float fast = exp2f((float)-days / LATELY_HALF_LIFE_DAYS),
          slow = exp2f((float)-days / EVER_HALF_LIFE_DAYS);
    vector_scale(o->lately, fast, OUTLET_SLOTS);
    vector_scale(o->ever, slow, OUTLET_SLOTS);
    o->all_lately *= fast;
    o->all_ever *= slow;
}

void outlets_count(outlets *o, uint16_t outlet)
{
    o->lately[outlet % OUTLET_SLOTS]++;
    o->ever[outlet % OUTLET_SLOTS]++;
    o->all_lately++;
    o->all_ever++;
}

bool outlets_surged(const outlets *o, uint16_t outlet)
{
    float lately = o->lately[outlet % OUTLET_SLOTS], earlier = o->ever[outlet % OUTLET_SLOTS] - lately;
    return lately * (o->all_ever - o->all_lately) > SURGE * earlier * o->all_lately;
}

void outlets_put(sink *s, const outlets *o)
{
    PUT_ARRAY(s, o->lately, OUTLET_SLOTS);
    PUT_ARRAY(s, o->ever, OUTLET_SLOTS);
    put_f32(s, o->all_lately);
    put_f32(s, o->all_ever);
}

void outlets_get(source *s, outlets *o)
{
    GET_ARRAY(s, o->lately, OUTLET_SLOTS);
    GET_ARRAY(s, o->ever, OUTLET_SLOTS);
    o->all_lately = get_f32(s);
    o->all_ever = get_f32(s);
}
