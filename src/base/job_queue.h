/* A thread pool that takes independent jobs in the order given. For one loop across all cores, see pool.h.
 * Any thread may submit and wait. */
#pragma once

#include "base/error.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <sys/queue.h>

typedef struct job_queue job_queue;

/* The first field of a larger struct. From its submission until it is done, all of that is the queue's. */
typedef struct job {
    void (*run)(struct job *j, void *thread_state);
    atomic_bool
        is_cancelled; /* Its owner may set it at any time. A job that has not begun is then skipped. */
    bool is_done;
    STAILQ_ENTRY(job) link;
} job;

typedef struct {
    const char *name; /* Of its threads. */
    unsigned threads;
    int niceness;
    /* A thread opens its state when work comes, and closes it after idle_s without any. 0 keeps it. */
    void *(*open_state)(void *context);
    void (*close_state)(void *thread_state);
    void *context;
    double idle_s;
    int done_fd; /* An eventfd that is signalled after each job, or -1. */
} job_queue_config;

/* On failure *out is NULL. */
status job_queue_new(const job_queue_config *config, job_queue **out, error *err);
/* Waits until every job is done. NULL is fine. */
void job_queue_free(job_queue *q);

void job_queue_submit(job_queue *q, job *j);
/* Waits for at most so long, which may be 0, and tells whether the job is done. */
bool job_queue_wait(job_queue *q, const job *j, double wait_s);
