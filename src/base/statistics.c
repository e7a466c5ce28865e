#include "base/statistics.h"

#include "base/hash.h"
#include "base/memory.h"

#include <math.h>

enum { SHUFFLES = 1999 };
#define POISSON_95_OF_NONE 3.689 /* The upper end of the interval for a count of 0. */
#define NEGLIGIBLE 1e-9

static rate rate_around(double value, double log_variance)
{
    double reach = exp(NORMAL_95 * sqrt(log_variance));
    return (rate){value, value / reach, value * reach, log_variance};
}

static void add_up(const observation *stories, size_t count, double *hits, double *size)
{
    *hits = *size = 0;
    for (size_t i = 0; i < count; i++) {
        *hits += stories[i].hits;
        *size += stories[i].size;
    }
}

rate rate_of(const observation *stories, size_t count)
{
    double hits, size, squares = 0;
    add_up(stories, count, &hits, &size);
    if (size == 0)
        return (rate){NAN, NAN, NAN, NAN};
    if (hits == 0)
        return (rate){0, 0, POISSON_95_OF_NONE / size, NAN};
    for (size_t i = 0; i < count; i++) {
        double residual = stories[i].hits - hits / size * stories[i].size;
        squares += residual * residual;
    }
    return rate_around(hits / size,
                       count > 1 ? squares / (hits * hits) * (double)count / (double)(count - 1) : NAN);
}

rate rate_ratio(rate a, rate b)
{
    return rate_around(a.value > 0 ? b.value / a.value : NAN, a.log_variance + b.log_variance);
}

/* The statistic is one side's hits beyond those that the pooled rate gives it. Each shuffle draws the smaller
 * side. The tails are counted apart and the smaller doubled, since a rare word's are far from alike. */
double permutation_test(const observation *stories, size_t count, size_t count_a, uint64_t seed)
{
    double hits, size, observed = 0;
    add_up(stories, count, &hits, &size);
    if (count_a == 0 || count_a == count || size == 0)
        return NAN;
    bool draws_a = count_a <= count / 2;
    size_t drawn = draws_a ? count_a : count - count_a;
    float *residuals = NEW(float, count);
    for (size_t i = 0; i < count; i++) {
        residuals[i] = (float)(stories[i].hits - hits / size * stories[i].size);
        observed += (i < count_a) == draws_a ? residuals[i] : 0;
    }
    rng random = {seed};
    size_t as_high = 0, as_low = 0;
    for (int round = 0; round < SHUFFLES; round++) {
        double sum = 0;
        for (size_t i = 0; i < drawn; i++) {
            size_t other = i + rng_below(&random, (uint32_t)(count - i));
            float chosen = residuals[other];
            residuals[other] = residuals[i];
            sum += residuals[i] = chosen;
        }
        as_high += sum >= observed - NEGLIGIBLE * hits;
        as_low += sum <= observed + NEGLIGIBLE * hits;
    }
    free(residuals);
    return fmin(2.0 * (double)(MIN(as_high, as_low) + 1) / (SHUFFLES + 1), 1);
}

static double log_choose(double n, double k)
{
    int sign;
    return lgamma_r(n + 1, &sign) - lgamma_r(k + 1, &sign) - lgamma_r(n - k + 1, &sign);
}

double fisher_test(uint64_t hits_a, uint64_t count_a, uint64_t hits_b, uint64_t count_b)
{
    double a = (double)count_a, b = (double)count_b, hits = (double)(hits_a + hits_b), p = 0;
    for (uint64_t k = hits_a; k <= MIN(hits_a + hits_b, count_a); k++) {
        double term =
            exp(log_choose(a, (double)k) + log_choose(b, hits - (double)k) - log_choose(a + b, hits));
        p += term;
        if ((double)k > hits * a / (a + b) && term <= p * NEGLIGIBLE)
            break;
    }
    return fmin(p, 1);
}

static int by_value(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

double discovery_threshold(double *p, size_t count, double false_rate)
{
    qsort(p, count, sizeof *p, by_value);
    for (size_t rank = count; rank > 0; rank--)
        if (p[rank - 1] <= false_rate * (double)rank / (double)count)
            return p[rank - 1];
    return -1;
}
