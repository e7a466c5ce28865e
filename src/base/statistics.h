/* Intervals and tests for comparing two sets of stories. The story is the unit throughout, since the uses in
 * one story are far from independent. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NORMAL_95 1.959964

/* A story's part of a rate: its uses and its tokens, or its votes for one sense and for all. */
typedef struct {
    float hits, size;
} observation;

typedef struct {
    double value, low, high; /* With its 95% interval. NAN where there is none. */
    double log_variance;
} rate;

/* Hits over size, with the variance of a ratio estimator (Cochran, 1977, section 6.3), taken on a log scale.
 */
rate rate_of(const observation *stories, size_t count);
/* b over a. */
rate rate_ratio(rate a, rate b);

/* The two-sided p of a permutation test that the first `count_a` stories have the same rate as the rest. It
 * is at least 0.001, and NAN if a side is empty. */
double permutation_test(const observation *stories, size_t count, size_t count_a, uint64_t seed);

/* The one-sided p of Fisher's exact test that a's stories have something more often than b's. It is the
 * permutation test of the same, in closed form. */
double fisher_test(uint64_t hits_a, uint64_t count_a, uint64_t hits_b, uint64_t count_b);

/* The greatest p that is a discovery at that false discovery rate (Benjamini and Hochberg, 1995), or -1 if
 * none is. Sorts the values. */
double discovery_threshold(double *p, size_t count, double false_rate);
