#include "drift/portion.h"

#include <math.h>

static double cell(uint32_t seen, double expected)
{
    return seen > 0 ? seen * log(seen / expected) : 0;
}

static double departure(portion p, double share)
{
    return cell(p.in, p.all * share) + cell(p.all - p.in, p.all * (1 - share));
}

float portion_evidence(portion high, portion low)
{
    if ((uint64_t)high.in * low.all <= (uint64_t)low.in * high.all)
        return 0;
    double share = ((double)high.in + low.in) / ((double)high.all + low.all);
    return (float)(departure(high, share) + departure(low, share));
}
