/* The few threads that run every query, whether it came by HTTP or over the wire, below the learner's
 * priority. However many clients ask at once, queries take no more cores or memory than these do. Any thread
 * may call it. */
#pragma once

#include "base/job_queue.h"

#include <json.h>

/* The first field of a larger struct, which holds what `respond` makes. */
typedef struct query_job {
    job job;
    const char *name;
    json_object *params;
    /* Called on a query thread with what query_run gave, so that only the reply's bytes outlive the query.
     * The result is lent. It is not called for a job that was cancelled before it began. */
    void (*respond)(struct query_job *q, json_object *result, const error *failure);
} query_job;

typedef struct query_server query_server;

/* `dir` is borrowed. `done_fd` is as in job_queue_config. On failure *out is NULL. */
status query_server_new(const char *dir, int done_fd, query_server **out, error *err);
void query_server_free(query_server *s); /* NULL is fine. */

/* Gives the queue on which to wait for it. Cancelling it also ends a query that is running. */
job_queue *query_server_submit(query_server *s, query_job *q);
