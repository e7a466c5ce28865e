/* Threads for parallel loops, which may nest and overlap. A task must give the same result on whichever
 * thread it runs. Besides tasks, only one thread uses a pool. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct pool pool;
/* `thread` is below pool_size(), for choosing scratch space: it runs one task of a loop at a time. */
typedef void pool_task(void *context, size_t index, unsigned thread);

/* `size` counts the calling thread. If the system refuses threads, the pool is smaller. */
pool *pool_new(unsigned size);
void pool_free(pool *p);
/* A NULL pool has size 1, and runs tasks on the caller. */
unsigned pool_size(const pool *p);
/* Runs the task for each index below count, and returns when all are done. */
void pool_run(pool *p, size_t count, pool_task *task, void *context);

/* A loop that goes on while its starter does other work. Fill in the first four fields, and zero the rest.
 * Free threads take the oldest loop first. */
typedef struct pool_loop {
    pool_task *task;
    void *context;
    size_t count;
    /* Its tasks are short and start no loop. They are for a thread with nothing else to do. */
    bool is_filler;
    size_t taken, done;
    struct pool_loop *newer;
} pool_loop;

/* The loop must stay where it is until its starter has awaited it. */
void pool_start(pool *p, pool_loop *loop);
/* Lends a hand until it is done, and zeroes it. A loop that is zero is fine. */
void pool_await(pool *p, pool_loop *loop);
