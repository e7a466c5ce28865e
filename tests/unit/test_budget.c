#include "base/budget.h"
#include "support/suite.h"

static void a_small_budget_leaves_cores_unused_and_a_large_one_adds_none(void)
{
    CU_ASSERT_EQUAL(budget_workers(BUDGET_BYTES_MIN, 64), 2);
    CU_ASSERT_EQUAL(budget_workers(1024 * MIB, 64), 16);
    CU_ASSERT_EQUAL(budget_workers(1024 * MIB, 2), 2);
}

SUITE(CASE(a_small_budget_leaves_cores_unused_and_a_large_one_adds_none));
