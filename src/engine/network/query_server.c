#include "engine/network/query_server.h"

#include "base/clock.h"
#include "base/memory.h"
#include "serve/query/query.h"

#include <malloc.h>

#define IDLE_S 20.0       /* Then files are closed, so that removed snapshots give their space back. */
#define TRIM_AFTER_S 0.02 /* A query that took so long has its scratch memory given back to the system. */
enum { THREADS = 2, NICENESS = 5 };

struct query_server {
    const char *dir;
    snapshot_cache *snapshots;
    job_queue *queue;
};

static void *open_session(void *context)
{
    query_server *s = context;
    query *session = query_open(s->dir);
    query_share_snapshots(session, s->snapshots);
    return session;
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
    double began_s = clock_steady_s();
    query_set_cancel(session, &j->is_cancelled);
    status st = query_run(session, q->name, q->params, &result, &why);
    query_set_cancel(session, NULL);
    q->respond(q, result, st == OK ? NULL : &why);
    json_object_put(result);
    if (clock_steady_s() > began_s + TRIM_AFTER_S)
        malloc_trim(0);
}

status query_server_new(const char *dir, int done_fd, query_server **out, error *err)
{
    query_server *s = NEW(query_server, 1);
    *s = (query_server){.dir = dir, .snapshots = snapshot_cache_new(dir)};
    job_queue_config config = {.name = "query",
                               .threads = THREADS,
                               .niceness = NICENESS,
                               .open_state = open_session,
                               .close_state = close_session,
                               .context = s,
                               .idle_s = IDLE_S,
                               .done_fd = done_fd};
    status st = job_queue_new(&config, &s->queue, err);
    if (st != OK)
        query_server_free(s);
    *out = st == OK ? s : NULL;
    return st;
}

void query_server_free(query_server *s)
{
    if (!s)
        return;
    job_queue_free(s->queue);
    snapshot_cache_free(s->snapshots);
    free(s);
}

job_queue *query_server_submit(query_server *s, query_job *q)
{
    q->job.run = run_query;
    job_queue_submit(s->queue, &q->job);
    return s->queue;
}
