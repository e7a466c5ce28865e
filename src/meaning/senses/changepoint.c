#include "meaning/senses/changepoint.h"

#include "base/memory.h"

#include <math.h>

static double log_likelihood(proportion p)
{
    double misses = p.trials - p.hits;
    return (p.hits > 0 ? p.hits * log(p.hits / p.trials) : 0) +
           (misses > 0 ? misses * log(misses / p.trials) : 0);
}

double proportions_differ(proportion a, proportion b)
{
    return log_likelihood(a) + log_likelihood(b) -
           log_likelihood((proportion){a.hits + b.hits, a.trials + b.trials});
}

static int by_time(const void *a, const void *b)
{
    return COMPARE(((const trial *)a)->time_s, ((const trial *)b)->time_s);
}

static int64_t day_start(int64_t time_s)
{
    return period_start(PERIOD_DAY, period_of(PERIOD_DAY, time_s));
}

changepoint changepoint_find(trial *trials, size_t count, int64_t earliest_s, size_t trials_min)
{
    changepoint best = {.time_s = TIME_NONE};
    qsort(trials, count, sizeof *trials, by_time);
    proportion before = {0, 0}, after = {0, (double)count};
    for (size_t i = 0; i < count; i++)
        after.hits += trials[i].is_hit;
    for (size_t i = 0; i < count; i++) {
        int64_t start_s = day_start(trials[i].time_s);
        if (i >= MAX(trials_min, 1) && count - i >= trials_min && start_s >= earliest_s &&
            trials[i - 1].time_s < start_s) {
            double evidence = proportions_differ(before, after);
            if (evidence > best.evidence)
                best = (changepoint){start_s, before, after, evidence};
        }
        before = (proportion){before.hits + trials[i].is_hit, before.trials + 1};
        after = (proportion){after.hits - trials[i].is_hit, after.trials - 1};
    }
    return best;
}
