#include "base/job_queue.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/thread.h"

#include <math.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

struct job_queue {
    job_queue_config config;
    named_thread *threads;

    pthread_mutex_t lock; /* For the rest, and for each job's is_done. */
    pthread_cond_t job_added, job_done;
    STAILQ_HEAD(, job) waiting;
    bool is_stopping;
};

/* False once the time has come. */
static bool wait_until(job_queue *q, pthread_cond_t *condition, double until_s)
{
    if (isinf(until_s))
        return pthread_cond_wait(condition, &q->lock) == 0;
    struct timespec until = {(time_t)until_s, (long)(1e9 * (until_s - floor(until_s)))};
    return pthread_cond_timedwait(condition, &q->lock, &until) == 0;
}

/* NULL if none came in time, or none is left. */
static job *take_job(job_queue *q, double until_s)
{
    pthread_mutex_lock(&q->lock);
    while (STAILQ_EMPTY(&q->waiting) && !q->is_stopping && wait_until(q, &q->job_added, until_s)) {
    }
    job *j = STAILQ_FIRST(&q->waiting);
    if (j)
        STAILQ_REMOVE_HEAD(&q->waiting, link);
    pthread_mutex_unlock(&q->lock);
    return j;
}

static void run_job(job_queue *q, job *j, void *state)
{
    if (!j->is_cancelled)
        j->run(j, state);
    pthread_mutex_lock(&q->lock);
    j->is_done = true;
    pthread_cond_broadcast(&q->job_done);
    pthread_mutex_unlock(&q->lock);
    if (q->config.done_fd >= 0)
        eventfd_write(q->config.done_fd, 1);
}

static void *work(void *context)
{
    job_queue *q = context;
    id_t thread = (id_t)gettid();
    setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + q->config.niceness);
    double idle_s = q->config.idle_s > 0 ? q->config.idle_s : INFINITY;
    for (job *j; (j = take_job(q, INFINITY));) {
        void *state = q->config.open_state(q->config.context);
        for (; j; j = take_job(q, clock_steady_s() + idle_s))
            run_job(q, j, state);
        q->config.close_state(state);
    }
    return NULL;
}

status job_queue_new(const job_queue_config *config, job_queue **out, error *err)
{
    job_queue *q = NEW(job_queue, 1);
    q->config = *config;
    q->threads = NEW(named_thread, config->threads);
    pthread_mutex_init(&q->lock, NULL);
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&q->job_added, &steady);
    pthread_cond_init(&q->job_done, &steady);
    pthread_condattr_destroy(&steady);
    STAILQ_INIT(&q->waiting);
    status st = OK;
    for (unsigned i = 0; st == OK && i < config->threads; i++)
        st = thread_start(&q->threads[i], config->name, work, q, err);
    if (st != OK)
        job_queue_free(q);
    *out = st == OK ? q : NULL;
    return st;
}

void job_queue_free(job_queue *q)
{
    if (!q)
        return;
    pthread_mutex_lock(&q->lock);
    q->is_stopping = true;
    pthread_cond_broadcast(&q->job_added);
    pthread_mutex_unlock(&q->lock);
    for (unsigned i = 0; i < q->config.threads; i++)
        thread_join(&q->threads[i]);
    pthread_cond_destroy(&q->job_done);
    pthread_cond_destroy(&q->job_added);
    pthread_mutex_destroy(&q->lock);
    free(q->threads);
    free(q);
}

void job_queue_submit(job_queue *q, job *j)
{
    pthread_mutex_lock(&q->lock);
    j->is_done = false;
    STAILQ_INSERT_TAIL(&q->waiting, j, link);
    pthread_cond_signal(&q->job_added);
    pthread_mutex_unlock(&q->lock);
}

bool job_queue_wait(job_queue *q, const job *j, double wait_s)
{
    double until_s = clock_steady_s() + wait_s;
    pthread_mutex_lock(&q->lock);
    while (!j->is_done && wait_s > 0 && wait_until(q, &q->job_done, until_s)) {
    }
    bool is_done = j->is_done;
    pthread_mutex_unlock(&q->lock);
    return is_done;
}
