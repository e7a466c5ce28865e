#include "cli/output/progress.h"
#include "support/suite.h"

static void a_slow_start_gives_no_estimate(void)
{
    progress p = {.began_s = 100};
    CU_ASSERT(progress_left_s(&p, 101, 0.001) < 0);
    CU_ASSERT(progress_left_s(&p, 1000, 0) < 0);
    CU_ASSERT_DOUBLE_EQUAL(progress_left_s(&p, 106, 0.25), 18, 1e-6);
}

static void long_work_is_estimated_from_a_small_share(void)
{
    CU_ASSERT_DOUBLE_EQUAL(progress_left_s(&(progress){0}, 20, 0.01), 1980, 1e-6);
}

static void work_done_before_a_stage_does_not_count_in_its_pace(void)
{
    CU_ASSERT_DOUBLE_EQUAL(progress_left_s(&(progress){.first_share = 0.5}, 10, 0.6), 40, 1e-6);
}

SUITE(CASE(a_slow_start_gives_no_estimate), CASE(long_work_is_estimated_from_a_small_share),
      CASE(work_done_before_a_stage_does_not_count_in_its_pace));
