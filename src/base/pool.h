/* Threads for a parallel loop. A task must give the same result on whichever thread it runs. */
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
/* Runs the task for each index below count, and returns when all are done. One caller at a time. */
void pool_run(pool *p, size_t count, pool_task *task, void *context);
