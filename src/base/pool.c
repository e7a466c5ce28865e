#include "base/pool.h"

#include "base/memory.h"

#include <pthread.h>

struct pool {
    pthread_mutex_t lock;
    pthread_cond_t news; /* A loop has started or ended. */
    pthread_t *threads;  /* From 1. The pool's user is thread 0. */
    unsigned size;
    bool stopping;
    pool_loop *oldest;
};

static unsigned own_number(const pool *p)
{
    unsigned thread = p->size - 1;
    while (thread > 0 && !pthread_equal(p->threads[thread], pthread_self()))
        thread--;
    return thread;
}

static pool_loop *find_open(pool_loop *from, bool is_filler)
{
    while (from && (from->taken == from->count || from->is_filler != is_filler))
        from = from->newer;
    return from;
}

/* A thread that awaits a loop leaves older ones alone, fillers aside: it may be inside a task of theirs. */
static pool_loop *choose_loop(const pool *p, pool_loop *awaited)
{
    if (awaited && awaited->taken < awaited->count)
        return awaited;
    pool_loop *loop = find_open(awaited ? awaited : p->oldest, false);
    return loop ? loop : find_open(p->oldest, true);
}

/* Runs a task, or else sleeps until there is news. The lock is held on both sides of it. */
static void work_or_wait(pool *p, pool_loop *awaited, unsigned thread)
{
    pool_loop *loop = choose_loop(p, awaited);
    if (!loop) {
        pthread_cond_wait(&p->news, &p->lock);
        return;
    }
    size_t index = loop->taken++;
    pthread_mutex_unlock(&p->lock);
    loop->task(loop->context, index, thread);
    pthread_mutex_lock(&p->lock);
    if (++loop->done == loop->count)
        pthread_cond_broadcast(&p->news);
}

static void *help(void *argument)
{
    pool *p = argument;
    pthread_setname_np(pthread_self(), "pool");
    pthread_mutex_lock(&p->lock);
    for (unsigned thread = own_number(p); !p->stopping;)
        work_or_wait(p, NULL, thread);
    pthread_mutex_unlock(&p->lock);
    return NULL;
}

pool *pool_new(unsigned size)
{
    pool *p = NEW(pool, 1);
    pthread_mutex_init(&p->lock, NULL);
    pthread_cond_init(&p->news, NULL);
    p->threads = NEW(pthread_t, size);
    p->size = 1;
    pthread_mutex_lock(&p->lock);
    while (p->size < size && pthread_create(&p->threads[p->size], NULL, help, p) == 0)
        p->size++;
    pthread_mutex_unlock(&p->lock);
    return p;
}

void pool_free(pool *p)
{
    if (!p)
        return;
    pthread_mutex_lock(&p->lock);
    p->stopping = true;
    pthread_cond_broadcast(&p->news);
    pthread_mutex_unlock(&p->lock);
    for (unsigned i = 1; i < p->size; i++)
        pthread_join(p->threads[i], NULL);
    pthread_cond_destroy(&p->news);
    pthread_mutex_destroy(&p->lock);
    free(p->threads);
    free(p);
}

unsigned pool_size(const pool *p)
{
    return p ? p->size : 1;
}

static pool_loop **link_to(pool *p, const pool_loop *loop)
{
    pool_loop **link = &p->oldest;
    while (*link != loop)
        link = &(*link)->newer;
    return link;
}

void pool_start(pool *p, pool_loop *loop)
{
    if (pool_size(p) == 1) {
        for (size_t i = 0; i < loop->count; i++)
            loop->task(loop->context, i, 0);
        *loop = (pool_loop){0};
        return;
    }
    pthread_mutex_lock(&p->lock);
    *link_to(p, NULL) = loop;
    pthread_cond_broadcast(&p->news);
    pthread_mutex_unlock(&p->lock);
}

void pool_await(pool *p, pool_loop *loop)
{
    if (!loop->task)
        return;
    unsigned thread = own_number(p);
    pthread_mutex_lock(&p->lock);
    while (loop->done < loop->count)
        work_or_wait(p, loop, thread);
    *link_to(p, loop) = loop->newer;
    pthread_mutex_unlock(&p->lock);
    *loop = (pool_loop){0};
}

void pool_run(pool *p, size_t count, pool_task *task, void *context)
{
    if (count == 1) {
        task(context, 0, p ? own_number(p) : 0);
        return;
    }
    pool_loop loop = {task, context, .count = count};
    pool_start(p, &loop);
    pool_await(p, &loop);
}
