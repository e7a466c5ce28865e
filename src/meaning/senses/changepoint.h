/* A single change in the rate of a Bernoulli sequence, by maximum likelihood (Hinkley and Hinkley, 1970). */
#pragma once

#include "base/calendar.h"

#include <stddef.h>

typedef struct {
    int64_t time_s;
    bool is_hit;
} trial;

typedef struct {
    double hits, trials;
} proportion;

typedef struct {
    int64_t time_s; /* The start of the day on which the new rate began. */
    proportion before, after;
    double evidence; /* As proportions_differ gives it. 0 if there is no change to be had. */
} changepoint;

/* The log likelihood ratio of two rates against one. */
double proportions_differ(proportion a, proportion b);
/* Sorts the trials. Only changes from `earliest_s` on, with `trials_min` on each side, are looked at. */
changepoint changepoint_find(trial *trials, size_t count, int64_t earliest_s, size_t trials_min);
