/* A stopwatch for the edges. The algorithms never read it. */
#pragma once

#include <time.h>

/* Seconds from some fixed moment. Setting the date does not move it. */
static inline double clock_steady_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
