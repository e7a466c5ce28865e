#include "base/pool.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdbool.h>

struct pool {
    pthread_mutex_t lock;
    pthread_cond_t work, done;
    pthread_t *threads;
    unsigned size, named;
    bool stopping;
    pool_loop *newest;
};

/* Runs one task of the newest loop that has one left, looking no further back than `oldest`. The lock is held
 * on both sides of it. */
static bool run_a_task(pool *p, const pool_loop *oldest, unsigned thread)
{
    pool_loop *loop = p->newest;
    while (loop && loop->taken == loop->count)
        loop = loop == oldest ? NULL : loop->older;
    if (!loop)
        return false;
    size_t index = loop->taken++;
    pthread_mutex_unlock(&p->lock);
    loop->task(loop->context, index, thread);
    pthread_mutex_lock(&p->lock);
    if (++loop->done == loop->count)
        pthread_cond_signal(&p->done);
    return true;
}

static void *help(void *argument)
{
    pool *p = argument;
    pthread_setname_np(pthread_self(), "pool");
    pthread_mutex_lock(&p->lock);
    unsigned thread = ++p->named;
    while (!p->stopping)
        if (!run_a_task(p, NULL, thread))
            pthread_cond_wait(&p->work, &p->lock);
    pthread_mutex_unlock(&p->lock);
    return NULL;
}

pool *pool_new(unsigned size)
{
    pool *p = NEW(pool, 1);
    pthread_mutex_init(&p->lock, NULL);
    pthread_cond_init(&p->work, NULL);
    pthread_cond_init(&p->done, NULL);
    p->threads = NEW(pthread_t, size);
    p->size = 1;
    while (p->size < size && pthread_create(&p->threads[p->size], NULL, help, p) == 0)
        p->size++;
    return p;
}

void pool_free(pool *p)
{
    if (!p)
        return;
    pthread_mutex_lock(&p->lock);
    p->stopping = true;
    pthread_cond_broadcast(&p->work);
    pthread_mutex_unlock(&p->lock);
    for (unsigned i = 1; i < p->size; i++)
        pthread_join(p->threads[i], NULL);
    pthread_cond_destroy(&p->done);
    pthread_cond_destroy(&p->work);
    pthread_mutex_destroy(&p->lock);
    free(p->threads);
    free(p);
}

unsigned pool_size(const pool *p)
{
    return p ? p->size : 1;
}

void pool_start(pool *p, pool_loop *loop, size_t count, pool_task *task, void *context)
{
    *loop = (pool_loop){0};
    if (pool_size(p) == 1) {
        for (size_t i = 0; i < count; i++)
            task(context, i, 0);
        return;
    }
    pthread_mutex_lock(&p->lock);
    *loop = (pool_loop){task, context, count, .older = p->newest};
    p->newest = loop;
    pthread_cond_broadcast(&p->work);
    pthread_mutex_unlock(&p->lock);
}

void pool_await(pool *p, pool_loop *loop)
{
    if (!loop->task)
        return;
    pthread_mutex_lock(&p->lock);
    while (loop->done < loop->count)
        if (!run_a_task(p, loop, 0))
            pthread_cond_wait(&p->done, &p->lock);
    pool_loop **link = &p->newest;
    while (*link != loop)
        link = &(*link)->older;
    *link = loop->older;
    pthread_mutex_unlock(&p->lock);
    loop->task = NULL;
}

void pool_run(pool *p, size_t count, pool_task *task, void *context)
{
    pool_loop loop;
    pool_start(count > 1 ? p : NULL, &loop, count, task, context);
    pool_await(p, &loop);
}
