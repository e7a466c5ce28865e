#include "base/pool.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

struct pool {
    pthread_mutex_t lock;
    pthread_cond_t work, done;
    pthread_t *threads;
    unsigned size, named, busy;
    bool stopping;
    /* The loop in hand. It changes only while no helper is busy. */
    pool_task *task;
    void *context;
    size_t count;
    atomic_size_t next;
};

static void take_tasks(pool *p, unsigned thread)
{
    for (size_t i; (i = atomic_fetch_add(&p->next, 1)) < p->count;)
        p->task(p->context, i, thread);
}

static void *help(void *argument)
{
    pool *p = argument;
    pthread_mutex_lock(&p->lock);
    unsigned thread = ++p->named;
    while (!p->stopping) {
        if (atomic_load(&p->next) >= p->count) {
            pthread_cond_wait(&p->work, &p->lock);
            continue;
        }
        p->busy++;
        pthread_mutex_unlock(&p->lock);
        take_tasks(p, thread);
        pthread_mutex_lock(&p->lock);
        if (--p->busy == 0)
            pthread_cond_signal(&p->done);
    }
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

void pool_run(pool *p, size_t count, pool_task *task, void *context)
{
    if (pool_size(p) == 1 || count == 1) {
        for (size_t i = 0; i < count; i++)
            task(context, i, 0);
        return;
    }
    pthread_mutex_lock(&p->lock);
    p->task = task;
    p->context = context;
    p->count = count;
    atomic_store(&p->next, 0);
    pthread_cond_broadcast(&p->work);
    pthread_mutex_unlock(&p->lock);

    take_tasks(p, 0);

    pthread_mutex_lock(&p->lock);
    while (p->busy)
        pthread_cond_wait(&p->done, &p->lock);
    pthread_mutex_unlock(&p->lock);
}
