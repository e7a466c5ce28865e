#include "cli/run_to_end.h"

#include "base/memory.h"
#include "base/record.h"
#include "cli/output/progress.h"
#include "cli/output/terminal.h"
#include "engine/report.h"
#include "keep/store/requests.h"

#include <unistd.h>

#define GLANCE_S 0.2

typedef struct {
    progress line;
    uint64_t total;
} backlog_display;

/* Takes over the counters, and returns whether they tell of a replay. */
static bool show(backlog_display *d, json_object *counters)
{
    uint64_t left = (uint64_t)record_integer(counters, "pending_documents");
    bool is_replaying = record_flag(counters, "replaying");
    d->total = MAX(d->total, left);
    progress_show(&d->line, is_replaying ? "replaying" : "learning", d->total - left, d->total - left,
                  d->total);
    json_object_put(counters);
    return is_replaying;
}

status run_to_end(engine *e, const atomic_bool *stop, error *err)
{
    backlog_display display = {0};
    engine_finish(e);
    while (!*stop && !engine_await_end(e, GLANCE_S))
        show(&display, engine_status(e));
    progress_clear(&display.line);
    if (*stop)
        print_notice("saving what was read");
    return engine_stop(e, err);
}

/* The learner saves its counters before it removes a request, so they are read after. */
static status glance(const char *dir, backlog_display *display, bool *is_done, error *err)
{
    json_object *counters;
    status waiting = requests_first(dir, &(request){0}, err);
    TRY(waiting == ERR_NOT_FOUND ? OK : waiting);
    TRY(report_load(dir, &counters, err));
    *is_done = !show(display, counters) && waiting == ERR_NOT_FOUND;
    return OK;
}

status run_pending_work(const engine_config *config, const atomic_bool *stop, error *err)
{
    backlog_display display = {0};
    engine *e = NULL;
    status st = OK;
    for (bool is_done = false; st == OK && !is_done && !*stop;) {
        if ((st = engine_start(config, &e, err)) != ERR_BUSY)
            break;
        usleep((useconds_t)(GLANCE_S * 1e6));
        st = glance(config->dir, &display, &is_done, err);
    }
    progress_clear(&display.line);
    if (e)
        st = run_to_end(e, stop, err);
    if (st == OK && *stop)
        return fail(err, ERR_STOPPED, "stopped early; the engine goes on with it, now or when it next runs");
    return st;
}
