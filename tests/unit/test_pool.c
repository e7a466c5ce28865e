#include "base/pool.h"
#include "support/suite.h"

#include <stdatomic.h>

enum { THREADS_MAX = 5, OUTER = 40, INNER = 25 };

typedef struct {
    pool *threads;
    atomic_uint runs[OUTER][INNER];
    atomic_bool is_busy[THREADS_MAX]; /* With a task of the outer loop. */
    atomic_uint clashes, filled;
} nest;

static void count_run(void *runs, size_t index, unsigned thread)
{
    (void)thread;
    ((atomic_uint *)runs)[index]++;
}

static void run_inner_loop(void *context, size_t index, unsigned thread)
{
    nest *n = context;
    n->clashes += thread >= pool_size(n->threads) || atomic_exchange(&n->is_busy[thread], true);
    pool_run(n->threads, INNER, count_run, n->runs[index]);
    n->is_busy[thread] = false;
}

static void run_outer_loop(void *context, size_t index, unsigned thread)
{
    (void)index, (void)thread;
    nest *n = context;
    pool_run(n->threads, OUTER, run_inner_loop, n);
}

static void fill(void *context, size_t index, unsigned thread)
{
    (void)index, (void)thread;
    ((nest *)context)->filled++;
}

static unsigned tasks_not_run_once(nest *n)
{
    unsigned wrong = 0;
    for (size_t i = 0; i < OUTER; i++)
        for (size_t k = 0; k < INNER; k++)
            wrong += n->runs[i][k] != 1;
    return wrong;
}

static void loops_nest_and_overlap_and_no_thread_has_two_tasks_of_one(void)
{
    for (unsigned trial = 0; trial < 100; trial++) {
        pool *threads = pool_new(1 + trial % THREADS_MAX);
        nest behind = {.threads = threads}, ahead = {.threads = threads};
        pool_loop filler = {fill, &behind, OUTER, .is_filler = true},
                  other = {run_outer_loop, &behind, .count = 1};
        pool_start(threads, &filler);
        pool_start(threads, &other);
        run_outer_loop(&ahead, 0, 0);
        pool_await(threads, &other);
        pool_await(threads, &filler);
        pool_await(threads, &filler);
        CU_ASSERT_EQUAL(tasks_not_run_once(&behind) + tasks_not_run_once(&ahead), 0);
        CU_ASSERT_EQUAL(behind.clashes + ahead.clashes, 0);
        CU_ASSERT_EQUAL(behind.filled, OUTER);
        pool_free(threads);
    }
}

SUITE(CASE(loops_nest_and_overlap_and_no_thread_has_two_tasks_of_one));
