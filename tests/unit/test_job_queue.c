#include "base/job_queue.h"
#include "base/memory.h"
#include "support/suite.h"

#include <math.h>
#include <semaphore.h>

typedef struct {
    job job;
    sem_t *start; /* Or NULL. */
    unsigned turn;
} counted_job;

static void *open_counter(void *context)
{
    (void)context;
    return NEW(unsigned, 1);
}

static void take_turn(job *j, void *counter)
{
    counted_job *c = (counted_job *)j;
    if (c->start)
        sem_wait(c->start);
    c->turn = ++*(unsigned *)counter;
}

static void jobs_run_in_order_and_a_cancelled_one_is_skipped(void)
{
    job_queue_config config = {"test", 1, .open_state = open_counter, .close_state = free, .done_fd = -1};
    job_queue *q;
    REQUIRE(job_queue_new(&config, &q, NULL) == OK);
    sem_t start;
    sem_init(&start, 0, 0);
    counted_job jobs[4] = {{.start = &start}};
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        jobs[i].job.run = take_turn;
        job_queue_submit(q, &jobs[i].job);
    }
    jobs[1].job.is_cancelled = true;
    CU_ASSERT(!job_queue_wait(q, &jobs[0].job, 0.001));
    sem_post(&start);
    CU_ASSERT(job_queue_wait(q, &jobs[1].job, INFINITY));
    job_queue_free(q);
    CU_ASSERT(jobs[0].turn == 1 && jobs[1].turn == 0 && jobs[2].turn == 2 && jobs[3].turn == 3);
    sem_destroy(&start);
}

SUITE(CASE(jobs_run_in_order_and_a_cancelled_one_is_skipped));
