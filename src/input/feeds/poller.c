#include "input/feeds/poller.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/thread.h"
#include "input/feeds/crawler.h"
#include "input/formats/readers/feed.h"

#include <math.h>

enum { FEED_BYTES_MAX = 16 << 20 };
enum { TEASER_BYTES_MAX = 2000 }; /* An item with more text is the article already. */
enum { BACK_OFF_S_MAX = 6 * 3600, RETRY_AFTER_S_MAX = 7 * 86400, QUEUE_PAUSE_S_MAX = 10 };
enum { FAILURES_TO_UNDO_MOVE = 3 }; /* A 301 may have been a mistake. */

typedef struct {
    poller *owner;
    size_t place;
    feed_state state;   /* As it was before the poll that is under way. */
    cookie_jar cookies; /* Of that poll's redirects. */
    double due_s;       /* On the steady clock. Infinite while it is being fetched, and once it is gone. */
    int64_t polled_s;
    char *problem;          /* NULL unless it is failing. */
    error storing, refusal; /* In the current poll: a failure of the store, and the first unusable item's. */
} subscription;

struct poller {
    poller_config config;
    poller_handler handler;
    feed_store *store;
    fetcher *http;
    crawler *pages;
    subscription *feeds;
    double queue_due_s, queue_pause_s;
    named_thread thread;
};

double poller_pause_s(double interval_s, int64_t failures, double retry_after_s)
{
    double backed_off_s = MIN(ldexp(interval_s, (int)CLAMP(failures - 1, 0, 30)), BACK_OFF_S_MAX);
    return MAX(MAX(interval_s, backed_off_s), MIN(retry_after_s, RETRY_AFTER_S_MAX));
}

static const url *address_of(const subscription *s)
{
    return &s->owner->config.feeds->urls[s->place];
}

/* Health */

static void notify(const subscription *s, const char *what, const char *detail)
{
    char *message = memory_printf("%s%s%s", address_of(s)->shown, what, detail);
    s->owner->handler.notice(s->owner->handler.context, message);
    free(message);
}

/* However many feeds fail, they are one trouble, which names the first. `problem` is NULL if all is well. */
static void set_problem(subscription *s, const char *problem)
{
    poller *p = s->owner;
    bool is_new = problem && !s->problem;
    if (!problem && !s->problem)
        return;
    free(s->problem);
    s->problem = problem ? memory_printf("%s", problem) : NULL;
    const subscription *first = NULL;
    size_t failing = 0, count = p->config.feeds->count;
    for (const subscription *other = p->feeds + count; other-- > p->feeds;)
        if (other->problem) {
            first = other;
            failing++;
        }
    if (first)
        health_raise(p->config.health, HEALTH_FEEDS, "failing", "%zu of %zu feeds cannot be read; %s: %s",
                     failing, count, address_of(first)->shown, first->problem);
    else
        health_clear(p->config.health, HEALTH_FEEDS, "failing");
    if (is_new && failing > 1)
        notify(s, ": ", problem);
}

static void report_store(poller *p, status st, const error *why)
{
    if (st == OK)
        health_clear(p->config.health, HEALTH_FEEDS, "store");
    else
        health_raise(p->config.health, HEALTH_FEEDS, "store", "polls of feeds are not recorded: %s",
                     why->message);
}

/* One poll */

static status take_item(void *context, const document *item, error *err)
{
    subscription *s = context;
    url link = {0};
    if (s->owner->config.full_text && item->text.size <= TEASER_BYTES_MAX)
        url_parse(item->url, &link, NULL);
    status st = feed_store_add_item(s->owner->store, s->place, item, link.origin, s->polled_s, &s->storing);
    url_free(&link);
    return st == OK ? OK : fail(err, st, "%s", s->storing.message);
}

static void refuse_item(void *context, const error *why)
{
    subscription *s = context;
    if (s->refusal.code == OK)
        s->refusal = *why;
}

static status read_answer(subscription *s, const response *answer, poll_outcome *outcome, error *err)
{
    if (answer->failure.code != OK)
        return error_pass_on(&answer->failure, err);
    if (answer->status == 304)
        return OK;
    outcome->is_gone = answer->status == 410 && answer->is_permanent;
    if (outcome->is_gone)
        return fail(err, ERR_NOT_FOUND,
                    "it is gone (HTTP status 410), and is no longer polled; take it off the list");
    if (answer->status < 200 || answer->status > 299)
        return fail(err, ERR_IO, "HTTP status %ld", answer->status);
    feed_origin origin = {answer->url, *answer->content_type ? answer->content_type : NULL};
    feed_counts counts;
    TRY(feed_read(answer->body, &origin, &(feed_handler){take_item, refuse_item, s}, &counts, err));
    /* A refused item must come again, as a server may mend its headers and keep its ETag. */
    *outcome = (poll_outcome){.etag = counts.refused ? "" : answer->etag,
                              .last_modified = counts.refused ? "" : answer->last_modified,
                              .read = true,
                              .items = counts.items,
                              .refused = counts.refused,
                              .unreadable_dates = counts.unreadable_dates,
                              .recovered = counts.recovered};
    if (counts.refused && !counts.items)
        return fail(err, ERR_INVALID, "every item is refused: %s", s->refusal.message);
    if ((int64_t)counts.refused > s->state.refused)
        health_incident(s->owner->config.health, HEALTH_FEEDS, "refused",
                        "%s: %zu of %zu items are refused: %s", address_of(s)->shown, counts.refused,
                        counts.refused + counts.items, s->refusal.message);
    return OK;
}

/* A move is believed once a feed has been read there. NULL is the listed address. */
static const char *next_address(const subscription *s, const response *answer, bool failed)
{
    const char *known = span_of(s->state.moved_to).size ? s->state.moved_to : NULL;
    if (failed)
        return s->state.failures + 1 < FAILURES_TO_UNDO_MOVE ? known : NULL;
    if (!answer->is_permanent)
        return known;
    return strcmp(answer->url, address_of(s)->shown) == 0 ? NULL : answer->url;
}

/* Fails only if the store does. The whole items of a feed that breaks off are kept. */
static status record_answer(subscription *s, const response *answer, double *pause_s, error *err)
{
    poller *p = s->owner;
    poll_outcome outcome = {0};
    error problem;
    TRY(feed_store_begin_poll(p->store, err));
    bool failed = read_answer(s, answer, &outcome, &problem) != OK;
    if (s->storing.code != OK) {
        feed_store_cancel_poll(p->store);
        return error_pass_on(&s->storing, err);
    }
    set_problem(s, failed ? problem.message : NULL);
    outcome.moved_to = next_address(s, answer, failed);
    if (outcome.moved_to && !span_equal(span_of(outcome.moved_to), span_of(s->state.moved_to)))
        notify(s, " has moved to ", outcome.moved_to);

    *pause_s =
        poller_pause_s(p->config.interval_s, failed ? s->state.failures + 1 : 0, answer->retry_after_s);
    outcome.time_s = s->polled_s;
    outcome.next_s = s->polled_s + (int64_t)ceil(*pause_s);
    outcome.hold_until_s =
        answer->retry_after_s > 0 ? s->polled_s + 1 + (int64_t)MIN(answer->retry_after_s, *pause_s) : 0;
    outcome.http_status = answer->status;
    outcome.problem = failed ? problem.message : NULL;
    *pause_s = outcome.is_gone ? INFINITY : *pause_s;
    return feed_store_end_poll(p->store, s->place, &outcome, err);
}

static void end_poll(subscription *s)
{
    feed_state_free(&s->state);
    cookie_jar_empty(&s->cookies);
}

static void feed_arrived(void *context, const response *answer)
{
    subscription *s = context;
    double pause_s = s->owner->config.interval_s;
    error err;
    s->polled_s = time(NULL);
    s->storing.code = s->refusal.code = OK;
    report_store(s->owner, record_answer(s, answer, &pause_s, &err), &err);
    end_poll(s);
    s->due_s = clock_steady_s() + pause_s;
}

/* After a restart every feed is due at once, unless its server asked us to stay away. */
static void poll_feed(poller *p, subscription *s)
{
    error err;
    if (feed_store_recall(p->store, s->place, &s->state, &err) != OK)
        report_store(p, err.code, &err);
    int64_t held_s = s->polled_s ? 0 : MIN(s->state.hold_until_s - time(NULL), RETRY_AFTER_S_MAX);
    if (s->state.is_gone || (held_s > 0 && s->state.failures))
        set_problem(s, s->state.problem);
    s->due_s = INFINITY;
    if (s->state.is_gone)
        return;
    fetch_request asking = {.asked = {.etag = s->state.etag,
                                      .last_modified = s->state.last_modified,
                                      .bytes_max = FEED_BYTES_MAX,
                                      .login = address_of(s),
                                      .cookies = &s->cookies},
                            .delay_s = (double)held_s,
                            .follow_redirects = true,
                            .done = feed_arrived,
                            .context = s};
    fetcher_add(p->http, span_of(s->state.moved_to).size ? s->state.moved_to : address_of(s)->whole, &asking);
}

/* The loop */

static status hand_on(void *context, const queued_item *item, error *err)
{
    const poller_handler *handler = context;
    return handler->add(handler->context, &item->doc, err);
}

/* Moves queued items on by one step, and says whether any were sent. */
static status work_on_queue(poller *p, bool *sent, error *err)
{
    size_t count = 0;
    TRY(crawler_advance(p->pages, err));
    TRY(feed_store_each_ready(p->store, hand_on, &p->handler, &count, err));
    if (count == 0)
        return OK;
    TRY(p->handler.commit(p->handler.context, err));
    *sent = true;
    return feed_store_acknowledge(p->store, err);
}

/* These two return when they next have work, unless an answer comes first. */
static double tend_queue(poller *p, double now_s)
{
    if (now_s < p->queue_due_s)
        return p->queue_due_s;
    bool sent = false;
    error err;
    if (work_on_queue(p, &sent, &err) == OK) {
        health_clear(p->config.health, HEALTH_FEEDS, "queue");
        p->queue_pause_s = 0;
        return sent ? now_s : INFINITY;
    }
    if (err.code != ERR_STOPPED)
        health_raise(p->config.health, HEALTH_FEEDS, "queue", "feed items are waiting: %s", err.message);
    p->queue_pause_s = CLAMP(2 * p->queue_pause_s, 1, QUEUE_PAUSE_S_MAX);
    return p->queue_due_s = clock_steady_s() + p->queue_pause_s;
}

static double tend_feeds(poller *p, double now_s)
{
    double next_s = INFINITY;
    for (subscription *s = p->feeds; s < p->feeds + p->config.feeds->count; s++) {
        if (s->due_s <= now_s)
            poll_feed(p, s);
        next_s = MIN(next_s, s->due_s);
    }
    return next_s;
}

static void *run(void *context)
{
    poller *p = context;
    while (!fetcher_is_interrupted(p->http)) {
        double queue_s = tend_queue(p, clock_steady_s()), feeds_s = tend_feeds(p, clock_steady_s());
        fetcher_run(p->http, MIN(queue_s, feeds_s));
    }
    return NULL;
}

static void poller_free(poller *p)
{
    fetcher_free(p->http);
    crawler_free(p->pages);
    feed_store_close(p->store);
    for (size_t i = 0; i < p->config.feeds->count; i++) {
        end_poll(&p->feeds[i]);
        free(p->feeds[i].problem);
    }
    free(p->feeds);
    free(p);
}

status poller_start(const poller_config *config, const poller_handler *handler, poller **out, error *err)
{
    *out = NULL;
    feed_store *store;
    TRY(feed_store_open(config->dir, config->feeds, &store, err));
    poller *p = NEW(poller, 1);
    p->config = *config;
    p->handler = *handler;
    p->store = store;
    p->http = fetcher_new(config->feeds, config->host_gap_s, config->timeout_s);
    p->pages = crawler_new(p->http, store);
    p->feeds = NEW(subscription, config->feeds->count);
    for (size_t i = 0; i < config->feeds->count; i++)
        p->feeds[i] = (subscription){.owner = p, .place = i};
    status st = thread_start(&p->thread, "poller", run, p, err);
    if (st == OK)
        *out = p;
    else
        poller_free(p);
    return st;
}

void poller_stop(poller *p)
{
    if (!p)
        return;
    fetcher_interrupt(p->http);
    thread_join(&p->thread);
    poller_free(p);
}
