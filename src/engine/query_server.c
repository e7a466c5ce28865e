#include "engine/query_server.h"

#include "query/query.h"

#include <malloc.h>

#define IDLE_S 20.0 /* Then files are closed, so that removed snapshots give their space back. */
enum { THREADS = 2, NICENESS = 5 };

static void *open_session(void *dir)
{
    return query_open(dir);
}

static void close_session(void *session)
{
    query_close(session);
    malloc_trim(0);
}

static void run_query(job *j, void *session)
{
    query_job *q = (query_job *)j;
    json_object *result;
    error why;
    query_set_cancel(session, &j->is_cancelled);
    status st = query_run(session, q->name, q->params, &result, &why);
    query_set_cancel(session, NULL);
    q->respond(q, result, st == OK ? NULL : &why);
    json_object_put(result);
}

status query_server_new(const char *dir, int done_fd, job_queue **out, error *err)
{
    job_queue_config config = {.name = "query",
                               .threads = THREADS,
                               .niceness = NICENESS,
                               .open_state = open_session,
                               .close_state = close_session,
                               .context = (void *)dir,
                               .idle_s = IDLE_S,
                               .done_fd = done_fd};
    return job_queue_new(&config, out, err);
}

void query_server_submit(job_queue *server, query_job *q)
{
    q->job.run = run_query;
    job_queue_submit(server, &q->job);
}
