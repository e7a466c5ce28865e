#include "http/clerks.h"

#include "base/memory.h"
#include "base/thread.h"
#include "query/query.h"

#include <errno.h>
#include <sys/queue.h>
#include <sys/resource.h>
#include <unistd.h>

enum { CLERKS = 2, NICENESS = 5, IDLE_S = 20 };

typedef struct job {
    const char *name;
    json_object *params, **result;
    error *err;
    status outcome;
    bool is_done;
    STAILQ_ENTRY(job) link;
} job;

struct clerks {
    const char *dir;
    named_thread threads[CLERKS];

    pthread_mutex_t lock; /* For the rest. */
    pthread_cond_t job_added, job_done;
    STAILQ_HEAD(, job) waiting;
    bool is_stopping;
};

static void run_job(clerks *c, query *session)
{
    job *j = STAILQ_FIRST(&c->waiting);
    STAILQ_REMOVE_HEAD(&c->waiting, link);
    pthread_mutex_unlock(&c->lock);
    j->outcome = query_run(session, j->name, j->params, j->result, j->err);
    pthread_mutex_lock(&c->lock);
    j->is_done = true;
    pthread_cond_broadcast(&c->job_done);
}

/* Until no job has come for a while. Closing the session then lets go of its snapshot, which the engine may
 * have replaced long before the next query. */
static void work_a_spell(clerks *c)
{
    query *session = query_open(c->dir);
    for (bool is_idle = false; !is_idle && !c->is_stopping;) {
        struct timespec until = {.tv_sec = time(NULL) + IDLE_S};
        if (!STAILQ_EMPTY(&c->waiting))
            run_job(c, session);
        else
            is_idle = pthread_cond_timedwait(&c->job_added, &c->lock, &until) == ETIMEDOUT;
    }
    query_close(session);
}

static void *work(void *context)
{
    clerks *c = context;
    id_t thread = (id_t)gettid();
    setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + NICENESS);
    pthread_mutex_lock(&c->lock);
    while (!c->is_stopping)
        if (STAILQ_EMPTY(&c->waiting))
            pthread_cond_wait(&c->job_added, &c->lock);
        else
            work_a_spell(c);
    pthread_mutex_unlock(&c->lock);
    return NULL;
}

status clerks_start(const char *dir, clerks **out, error *err)
{
    clerks *c = *out = NEW(clerks, 1);
    c->dir = dir;
    pthread_mutex_init(&c->lock, NULL);
    pthread_cond_init(&c->job_added, NULL);
    pthread_cond_init(&c->job_done, NULL);
    STAILQ_INIT(&c->waiting);
    for (size_t i = 0; i < CLERKS; i++)
        TRY(thread_start(&c->threads[i], "clerk", work, c, err));
    return OK;
}

void clerks_stop(clerks *c)
{
    if (!c)
        return;
    pthread_mutex_lock(&c->lock);
    c->is_stopping = true;
    for (job *j = STAILQ_FIRST(&c->waiting); j; j = STAILQ_NEXT(j, link))
        j->is_done = true;
    STAILQ_INIT(&c->waiting);
    pthread_cond_broadcast(&c->job_added);
    pthread_cond_broadcast(&c->job_done);
    pthread_mutex_unlock(&c->lock);
    for (size_t i = 0; i < CLERKS; i++)
        thread_join(&c->threads[i]);
}

void clerks_free(clerks *c)
{
    if (!c)
        return;
    pthread_cond_destroy(&c->job_done);
    pthread_cond_destroy(&c->job_added);
    pthread_mutex_destroy(&c->lock);
    free(c);
}

status clerks_ask(clerks *c, const char *name, json_object *params, json_object **result, error *err)
{
    *result = NULL;
    job j = {name, params, result, err, .outcome = fail(err, ERR_STOPPED, "the engine is stopping")};
    pthread_mutex_lock(&c->lock);
    if (!c->is_stopping) {
        STAILQ_INSERT_TAIL(&c->waiting, &j, link);
        pthread_cond_signal(&c->job_added);
        while (!j.is_done)
            pthread_cond_wait(&c->job_done, &c->lock);
    }
    pthread_mutex_unlock(&c->lock);
    return j.outcome;
}
