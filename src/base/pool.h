/* Threads for parallel loops. A task must give the same result on whichever thread it runs. One thread starts
 * and awaits all loops, and a task starts none. */
#pragma once

#include <stddef.h>

typedef struct pool pool;
/* `thread` is below pool_size(), for choosing scratch space. */
typedef void pool_task(void *context, size_t index, unsigned thread);

/* `size` counts the calling thread. If the system refuses threads, the pool is smaller. */
pool *pool_new(unsigned size);
void pool_free(pool *p);
/* A NULL pool has size 1, and runs tasks on the caller. */
unsigned pool_size(const pool *p);
/* Runs the task for each index below count, and returns when all are done. */
void pool_run(pool *p, size_t count, pool_task *task, void *context);

/* A loop that goes on while the caller does other work, which may be other loops. The newest is served first.
 */
typedef struct pool_loop {
    pool_task *task;
    void *context;
    size_t count, taken, done;
    struct pool_loop *older;
} pool_loop;

/* The loop must stay where it is until it has been awaited. */
void pool_start(pool *p, pool_loop *loop, size_t count, pool_task *task, void *context);
/* Lends a hand until it is done. A loop that is {0}, or was awaited already, is fine. */
void pool_await(pool *p, pool_loop *loop);
