#include "base/hash.h"
#include "base/memory.h"
#include "base/statistics.h"
#include "support/suite.h"

#include <math.h>

enum { STORIES = 300, SIDE_A = 100, TRIALS = 200 };

/* A story that uses the word uses it up to seven times, four on average. */
static void tell_stories(observation *stories, size_t count, float chance, rng *random)
{
    for (size_t i = 0; i < count; i++)
        stories[i] = (observation){rng_unit(random) < chance ? 1 + (float)rng_below(random, 7) : 0,
                                   500 + (float)rng_below(random, 1001)};
}

static void intervals_cover_the_true_rate_though_uses_come_in_bursts(void)
{
    rng random = {1};
    int covered = 0, ratios_covered = 0;
    for (int trial = 0; trial < 10 * TRIALS; trial++) {
        observation a[STORIES], b[STORIES];
        tell_stories(a, STORIES, 0.1f, &random);
        tell_stories(b, STORIES, 0.3f, &random);
        rate found = rate_of(a, STORIES), ratio = rate_ratio(found, rate_of(b, STORIES));
        covered += found.low < 0.4 / 1000 && 0.4 / 1000 < found.high;
        ratios_covered += ratio.low < 3 && 3 < ratio.high;
    }
    CU_ASSERT_DOUBLE_EQUAL(covered / (10.0 * TRIALS), 0.95, 0.02);
    CU_ASSERT_DOUBLE_EQUAL(ratios_covered / (10.0 * TRIALS), 0.95, 0.02);
}

static void no_use_has_an_upper_bound_and_no_text_has_no_rate(void)
{
    rate none = rate_of((observation[]){{0, 600}, {0, 400}}, 2);
    CU_ASSERT(none.value == 0 && none.low == 0 && none.high > 0.003 && none.high < 0.004);
    CU_ASSERT(isnan(rate_of(NULL, 0).value) && isnan(rate_ratio(none, none).value));
}

static int count_alarms(float chance_a, float chance_b)
{
    rng random = {2};
    int alarms = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        observation stories[STORIES];
        tell_stories(stories, SIDE_A, chance_a, &random);
        tell_stories(stories + SIDE_A, STORIES - SIDE_A, chance_b, &random);
        alarms += permutation_test(stories, STORIES, SIDE_A, (uint64_t)trial) <= 0.05;
    }
    return alarms;
}

static void the_permutation_test_keeps_its_level_and_finds_a_difference(void)
{
    CU_ASSERT(count_alarms(0.2f, 0.2f) <= 0.09 * TRIALS);
    CU_ASSERT(count_alarms(0.1f, 0.35f) >= 0.9 * TRIALS);
}

static void one_story_full_of_a_word_is_no_difference(void)
{
    observation stories[STORIES];
    tell_stories(stories, STORIES, 0, &(rng){3});
    stories[0].hits = 200;
    CU_ASSERT(permutation_test(stories, STORIES, SIDE_A, 0) > 0.2);
    CU_ASSERT(isnan(permutation_test(stories, STORIES, 0, 0)));
}

static void fishers_test_gives_the_tea_tasters_odds(void)
{
    CU_ASSERT_DOUBLE_EQUAL(fisher_test(4, 4, 0, 4), 1.0 / 70, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(fisher_test(3, 4, 1, 4), 17.0 / 70, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(fisher_test(0, 4, 4, 4), 1, 1e-9);
}

static void the_threshold_steps_up_past_a_value_that_fails_alone(void)
{
    CU_ASSERT(discovery_threshold((double[]){0.9, 0.03, 0.001, 0.035}, 4, 0.05) == 0.035);
    CU_ASSERT(discovery_threshold((double[]){0.9, 0.03}, 2, 0.05) < 0);
}

SUITE(CASE(intervals_cover_the_true_rate_though_uses_come_in_bursts),
      CASE(no_use_has_an_upper_bound_and_no_text_has_no_rate),
      CASE(the_permutation_test_keeps_its_level_and_finds_a_difference),
      CASE(one_story_full_of_a_word_is_no_difference), CASE(fishers_test_gives_the_tea_tasters_odds),
      CASE(the_threshold_steps_up_past_a_value_that_fails_alone));
