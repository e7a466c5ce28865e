/* The queries `forget` and `rebuild`, which leave a request for the learner. */
#include "base/clock.h"
#include "base/record.h"
#include "keep/store/requests.h"
#include "serve/query/filter.h"

#include <unistd.h>

enum { WAIT_S = 10, WAIT_MAX_S = 60, GLANCE_US = 50000 };

/* Sets `started`: whether the learner has taken the request up, and so its replay has begun. */
static status submit(query *q, request *r, int64_t wait_s, json_object *result, error *err)
{
    TRY(requests_add(q->dir, r, err));
    if (q->corpus_begun) /* A reader would keep the archive's log from being emptied. */
        corpus_end(q->corpus);
    q->corpus_begun = false;
    double deadline_s = clock_steady_s() + (double)wait_s;
    status st;
    while ((st = requests_first(q->dir, r, err)) == OK && clock_steady_s() < deadline_s &&
           session_proceed(q, NULL) == OK)
        usleep(GLANCE_US);
    record_set_flag(result, "started", st == ERR_NOT_FOUND);
    return st == ERR_NOT_FOUND ? OK : st;
}

status query_rebuild(query *q, params *p, json_object *result, error *err)
{
    int64_t wait_s = params_integer(p, "wait", WAIT_S, 0, WAIT_MAX_S);
    TRY(session_begin_archive(q, p, result, err));
    return submit(q, &(request){.forgets = false}, wait_s, result, err);
}

static status forget(query *q, const story_filter *chosen, bool is_sure, int64_t wait_s, json_object *result,
                     error *err)
{
    if (!chosen->sources && chosen->within.first_s == TIME_NONE && chosen->within.last_s >= TIME_MAX)
        return fail(err, ERR_USAGE, "forget needs a source, a group, or a date to start or end at");
    if (!chosen->with_repeats)
        return fail(err, ERR_USAGE, "forget removes repeats too, so it does not take `originals`");
    if (chosen->source_count > REQUEST_SOURCES_MAX)
        return fail(err, ERR_TOO_LARGE, "%zu sources are chosen; the limit at a time is %d",
                    chosen->source_count, REQUEST_SOURCES_MAX);
    uint64_t count;
    TRY(corpus_count_documents(q->corpus, chosen, &count, err));
    record_set_integer(result, "stories", (int64_t)count);
    record_set_flag(result, "forgotten", is_sure && count > 0);
    if (!is_sure || count == 0)
        return OK;
    request r = {.forgets = true, .within = chosen->within, .any_source = !chosen->sources};
    for (; chosen->sources && r.source_count < chosen->source_count; r.source_count++)
        r.sources[r.source_count] = chosen->sources[r.source_count];
    return submit(q, &r, wait_s, result, err);
}

status query_forget(query *q, params *p, json_object *result, error *err)
{
    filter f;
    filter_read(p, &f);
    bool is_sure = params_flag(p, "yes");
    int64_t wait_s = params_integer(p, "wait", WAIT_S, 0, WAIT_MAX_S);
    TRY(session_begin_archive(q, p, result, err));
    status st = filter_resolve(q, &f, result, err);
    if (st == OK)
        st = forget(q, &f.stories, is_sure, wait_s, result, err);
    filter_free(&f);
    return st;
}
