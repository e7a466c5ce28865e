/* A share, with the counts behind it. */
#pragma once

#include <stdint.h>

typedef struct {
    uint32_t in, all;
} portion;

static inline float portion_share(portion p)
{
    return p.all ? (float)p.in / (float)p.all : 0;
}

/* The log of the likelihood ratio for two shares against one (half of Dunning's G). It is 0 unless `high` has
 * the higher share. */
float portion_evidence(portion high, portion low);
