#include "drift/portion.h"

#include <math.h>

static double x_log_x(uint32_t x)
{
    return x > 1 ? x * log(x) : 0;
}

static double log_likelihood(portion p)
{
    return x_log_x(p.in) + x_log_x(p.all - p.in) - x_log_x(p.all);
}

float portion_evidence(portion high, portion low)
{
    if ((uint64_t)high.in * low.all <= (uint64_t)low.in * high.all)
        return 0;
    portion both = {high.in + low.in, high.all + low.all};
    return (float)(log_likelihood(high) + log_likelihood(low) - log_likelihood(both));
}
