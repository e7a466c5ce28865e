/* Redirects are followed here, not by libcurl, so that each hop meets the address rule and its host's rate.
 */
#include "input/feeds/fetcher.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/memory.h"

#include <assert.h>
#include <math.h>
#include <stdatomic.h>
#include <sys/queue.h>

enum { RUNNING_MAX = 48, RUNNING_PER_HOST_MAX = 16, BURST = 3, HOSTS = 4096 };

typedef struct job {
    TAILQ_ENTRY(job) link;
    fetch_request task;
    url to;
    error failure; /* Of an address that was unfit from the start. */
    struct host *host;
    double start_s;
    int redirects;
    bool was_diverted; /* By a redirect that is only temporary. */
    transfer running;
} job;

/* Hosts whose hashes collide share a rate, which errs on the polite side. */
typedef struct host {
    double rested_s; /* When it will have had a full gap for each request so far. */
    int running;
} host;

TAILQ_HEAD(job_queue, job);

struct fetcher {
    CURLM *multi;
    const feed_list *listed;
    double host_gap_s, timeout_s;
    struct job_queue waiting, running;
    int running_count;
    size_t body_bytes;
    atomic_bool interrupted;
    host hosts[HOSTS];
};

fetcher *fetcher_new(const feed_list *listed, double host_gap_s, double timeout_s)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
    fetcher *f = NEW(fetcher, 1);
    f->multi = curl_multi_init();
    assert(f->multi);
    curl_multi_setopt(f->multi, CURLMOPT_MAXCONNECTS, (long)RUNNING_MAX);
    f->listed = listed;
    f->host_gap_s = host_gap_s;
    f->timeout_s = timeout_s;
    TAILQ_INIT(&f->waiting);
    TAILQ_INIT(&f->running);
    return f;
}

static void job_free(job *j)
{
    transfer_close(&j->running);
    url_free(&j->to);
    free(j);
}

static void free_jobs(fetcher *f, struct job_queue *queue)
{
    for (job *j = TAILQ_FIRST(queue), *next; j; j = next) {
        next = TAILQ_NEXT(j, link);
        if (j->running.easy)
            curl_multi_remove_handle(f->multi, j->running.easy);
        job_free(j);
    }
}

void fetcher_free(fetcher *f)
{
    if (!f)
        return;
    free_jobs(f, &f->waiting);
    free_jobs(f, &f->running);
    curl_multi_cleanup(f->multi);
    curl_global_cleanup();
    free(f);
}

static job *enqueue(fetcher *f, const char *address, const fetch_request *e, int redirects)
{
    job *j = NEW(job, 1);
    j->task = *e;
    j->redirects = redirects;
    j->start_s = clock_steady_s() + (redirects ? 0 : e->delay_s);
    if (redirects > REDIRECTS_MAX)
        error_set(&j->failure, ERR_TOO_LARGE, "more than %d redirects", REDIRECTS_MAX);
    else if (url_parse(span_of(address), &j->to, &j->failure) == OK)
        j->host = &f->hosts[hash_bytes(span_of(j->to.host)) % HOSTS];
    TAILQ_INSERT_TAIL(&f->waiting, j, link);
    return j;
}

void fetcher_add(fetcher *f, const char *address, const fetch_request *e)
{
    enqueue(f, address, e, 0);
}

static void start(fetcher *f, job *j, double now_s)
{
    TAILQ_REMOVE(&f->waiting, j, link);
    TAILQ_INSERT_TAIL(&f->running, j, link);
    f->running_count++;
    j->host->running++;
    j->host->rested_s = MAX(j->host->rested_s, now_s) + f->host_gap_s;
    transfer_open(&j->running, &j->to, feed_list_has_host(f->listed, j->to.host), &j->task.asked,
                  f->timeout_s, &f->body_bytes);
    curl_easy_setopt(j->running.easy, CURLOPT_PRIVATE, j);
    curl_multi_add_handle(f->multi, j->running.easy);
}

static void give_up(fetcher *f, job *j)
{
    TAILQ_REMOVE(&f->waiting, j, link);
    j->task.done(j->task.context, &(response){.failure = j->failure,
                                              .url = "",
                                              .content_type = "",
                                              .etag = "",
                                              .last_modified = "",
                                              .location = ""});
    job_free(j);
}

/* Returns when the next job is due, or 0 if one was given up. */
static double start_due(fetcher *f)
{
    double now_s = clock_steady_s(), next_s = INFINITY;
    for (job *j = TAILQ_FIRST(&f->waiting), *next; j; j = next) {
        next = TAILQ_NEXT(j, link);
        if (!j->host) {
            give_up(f, j);
            next_s = 0;
        } else if (f->running_count < RUNNING_MAX && j->host->running < RUNNING_PER_HOST_MAX) {
            double due_s = MAX(j->start_s, j->host->rested_s - (BURST - 1) * f->host_gap_s);
            if (due_s <= now_s)
                start(f, j, now_s);
            else
                next_s = MIN(next_s, due_s);
        }
    }
    return next_s;
}

static void finish(fetcher *f, CURL *easy, CURLcode result)
{
    char *private;
    curl_easy_getinfo(easy, CURLINFO_PRIVATE, &private);
    job *j = (job *)private;
    curl_multi_remove_handle(f->multi, easy);
    TAILQ_REMOVE(&f->running, j, link);
    f->running_count--;
    j->host->running--;

    response answer = transfer_response(&j->running, &j->to, result);
    answer.is_permanent = !j->was_diverted;
    if (j->task.follow_redirects && answer.failure.code == OK && *answer.location)
        enqueue(f, answer.location, &j->task, j->redirects + 1)->was_diverted =
            j->was_diverted || (answer.status != 301 && answer.status != 308);
    else
        j->task.done(j->task.context, &answer);
    job_free(j);
}

void fetcher_run(fetcher *f, double until_s)
{
    for (bool ended = false; !ended && !atomic_load(&f->interrupted);) {
        double due_s = start_due(f), wait_s = MIN(until_s, due_s) - clock_steady_s();
        int count;
        curl_multi_poll(f->multi, NULL, 0, (int)ceil(1000 * CLAMP(wait_s, 0, 3600)), NULL);
        curl_multi_perform(f->multi, &count);
        ended = due_s == 0 || clock_steady_s() >= until_s;
        for (const CURLMsg *message; (message = curl_multi_info_read(f->multi, &count)); ended = true)
            finish(f, message->easy_handle, message->data.result);
    }
}

void fetcher_interrupt(fetcher *f)
{
    atomic_store(&f->interrupted, true);
    curl_multi_wakeup(f->multi);
}

bool fetcher_is_interrupted(const fetcher *f)
{
    return atomic_load(&f->interrupted);
}
