#include "base/memory.h"
#include "base/pool.h"
#include "cli/options/engine_options.h"
#include "cli/signals.h"
#include "engine/learner/remote_worker.h"

#include <signal.h>

typedef struct {
    address to;
    error *failures;
} worker_group;

static void work(void *context, size_t index, unsigned thread)
{
    (void)thread;
    worker_group *t = context;
    error why;
    if (remote_worker_run(&t->to, &why) == OK)
        return;
    t->failures[index] = why;
    if (!*t->to.stop)
        raise(SIGTERM); /* The others stop as they would for the user. */
}

static status run(const args *a, error *err)
{
    pool *threads = pool_new(workers_of(a));
    unsigned count = pool_size(threads);
    worker_group t = {address_of(a), NEW(error, count)};
    t.to.stop = signals_catch();
    note_absent_engine(&t.to);
    pool_run(threads, count, work, &t);
    pool_free(threads);
    status st = OK;
    for (unsigned i = 0; i < count && st == OK; i++)
        if (t.failures[i].code != OK)
            st = fail(err, t.failures[i].code, "%s", t.failures[i].message);
    free(t.failures);
    return st;
}

const verb verb_worker = {
    .name = "worker",
    .group = GROUP_MAINTAIN,
    .operands = "",
    .summary = "Read text into tokens for an engine in another process or on another host",
    .details =
        "A worker holds no state, so it may be started or killed at any time. The model is the same with or\n"
        "without it.",
    .example =
        "sensewire worker --connect tcp://engine.example:7400 --key worker.key --server-key engine.pub",
    .options = {options_dir, options_connect, options_workers},
    .run = run,
};
