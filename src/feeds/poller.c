#include "feeds/poller.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/thread.h"
#include "feeds/articles.h"
#include "formats/feed.h"

#include <math.h>

enum { FEED_BYTES_MAX = 16 << 20 };
enum { TEASER_BYTES_MAX = 2000 }; /* An item with more text is the article already. */
enum { BACK_OFF_S_MAX = 6 * 3600, RETRY_AFTER_S_MAX = 7 * 86400, TROUBLE_PAUSE_S = 10 };

typedef struct {
    poller *owner;
    size_t place;
    feed_memory memory;
    double due_s; /* On the steady clock. Infinite while it is being fetched. */
    int64_t polled_s;
    error storing; /* A failure of the ledger during the current poll. */
} subscription;

struct poller {
    poller_config config;
    poller_handler handler;
    ledger *book;
    fetcher *web;
    articles *pages;
    subscription *feeds;
    double queue_due_s;
    named_thread thread;
};

double poller_pause_s(double interval_s, int64_t failures, double retry_after_s)
{
    double backed_off_s = MIN(ldexp(interval_s, (int)CLAMP(failures - 1, 0, 30)), BACK_OFF_S_MAX);
    return MAX(MAX(interval_s, backed_off_s), MIN(retry_after_s, RETRY_AFTER_S_MAX));
}

static void notify(poller *p, const char *place, const char *problem)
{
    char *message = memory_printf("%s: %s", place, problem);
    p->handler.notice(p->handler.context, message);
    free(message);
}

/* One poll */

static status take_item(void *context, const document *item, error *err)
{
    subscription *s = context;
    url link = {0};
    if (s->owner->config.full_text && item->text.size <= TEASER_BYTES_MAX)
        url_parse(item->url, &link, NULL);
    status st = ledger_add_item(s->owner->book, s->place, item, link.origin, s->polled_s, &s->storing);
    url_free(&link);
    return st == OK ? OK : fail(err, st, "%s", s->storing.message);
}

static status read_answer(subscription *s, const response *answer, poll_outcome *outcome, error *err)
{
    if (answer->failure.code != OK)
        return fail(err, answer->failure.code, "%s", answer->failure.message);
    if (answer->status == 304)
        return OK;
    if (answer->status < 200 || answer->status > 299)
        return fail(err, ERR_IO, "HTTP status %ld", answer->status);
    feed_origin origin = {answer->url, *answer->content_type ? answer->content_type : NULL};
    feed_counts counts;
    TRY(feed_read(answer->body, &origin, &(feed_handler){.take = take_item, .context = s}, &counts, err));
    *outcome = (poll_outcome){.etag = answer->etag,
                              .last_modified = answer->last_modified,
                              .read = true,
                              .items = counts.items,
                              .refused = counts.refused,
                              .unreadable_dates = counts.unreadable_dates,
                              .recovered = counts.recovered};
    return OK;
}

/* Fails only if the ledger does. The whole items of a feed that breaks off are kept. */
static status record_answer(subscription *s, const response *answer, double *pause_s, error *err)
{
    poller *p = s->owner;
    poll_outcome outcome = {0};
    error problem;
    TRY(ledger_begin_poll(p->book, err));
    bool failed = read_answer(s, answer, &outcome, &problem) != OK;
    if (s->storing.code != OK) {
        ledger_cancel_poll(p->book);
        return fail(err, s->storing.code, "%s", s->storing.message);
    }
    if (failed && s->memory.failures == 0)
        notify(p, p->config.feeds->urls[s->place].shown, problem.message);

    *pause_s =
        poller_pause_s(p->config.interval_s, failed ? s->memory.failures + 1 : 0, answer->retry_after_s);
    outcome.time_s = s->polled_s;
    outcome.next_s = s->polled_s + (int64_t)ceil(*pause_s);
    outcome.hold_until_s =
        answer->retry_after_s > 0 ? s->polled_s + 1 + (int64_t)MIN(answer->retry_after_s, *pause_s) : 0;
    outcome.http_status = answer->status;
    outcome.problem = failed ? problem.message : NULL;
    return ledger_end_poll(p->book, s->place, &outcome, err);
}

static void forget(subscription *s)
{
    free(s->memory.etag);
    free(s->memory.last_modified);
    s->memory = (feed_memory){0};
}

static void feed_arrived(void *context, const response *answer)
{
    subscription *s = context;
    double pause_s = s->owner->config.interval_s;
    error err;
    s->polled_s = time(NULL);
    s->storing.code = OK;
    if (record_answer(s, answer, &pause_s, &err) != OK)
        notify(s->owner, "a poll could not be recorded", err.message);
    forget(s);
    s->due_s = clock_steady_s() + pause_s;
}

/* After a restart every feed is due at once, unless its server asked us to stay away. */
static void poll_feed(poller *p, subscription *s)
{
    error err;
    if (ledger_recall(p->book, s->place, &s->memory, &err) != OK)
        notify(p, "a feed's state could not be read", err.message);
    int64_t held_s = MIN(s->memory.hold_until_s - time(NULL), RETRY_AFTER_S_MAX);
    errand e = {.asked = {s->memory.etag, s->memory.last_modified, FEED_BYTES_MAX, false},
                .delay_s = s->polled_s ? 0 : (double)held_s,
                .follow_redirects = true,
                .done = feed_arrived,
                .context = s};
    s->due_s = INFINITY;
    fetcher_add(p->web, p->config.feeds->urls[s->place].whole, &e);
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
    TRY(articles_advance(p->pages, err));
    TRY(ledger_each_ready(p->book, hand_on, &p->handler, &count, err));
    if (count == 0)
        return OK;
    TRY(p->handler.commit(p->handler.context, err));
    *sent = true;
    return ledger_acknowledge(p->book, err);
}

/* These two return when they next have work, unless an answer comes first. */
static double tend_queue(poller *p, double now_s)
{
    if (now_s < p->queue_due_s)
        return p->queue_due_s;
    bool sent = false;
    error err;
    if (work_on_queue(p, &sent, &err) == OK)
        return sent ? now_s : INFINITY;
    if (err.code != ERR_STOPPED)
        notify(p, "feed items are waiting", err.message);
    return p->queue_due_s = clock_steady_s() + TROUBLE_PAUSE_S;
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
    while (!fetcher_is_interrupted(p->web)) {
        double queue_s = tend_queue(p, clock_steady_s()), feeds_s = tend_feeds(p, clock_steady_s());
        fetcher_run(p->web, MIN(queue_s, feeds_s));
    }
    return NULL;
}

static void poller_free(poller *p)
{
    fetcher_free(p->web);
    articles_free(p->pages);
    ledger_close(p->book);
    for (size_t i = 0; i < p->config.feeds->count; i++)
        forget(&p->feeds[i]);
    free(p->feeds);
    free(p);
}

status poller_start(const poller_config *config, const poller_handler *handler, poller **out, error *err)
{
    *out = NULL;
    ledger *book;
    TRY(ledger_open(config->dir, config->feeds, &book, err));
    poller *p = NEW(poller, 1);
    p->config = *config;
    p->handler = *handler;
    p->book = book;
    p->web = fetcher_new(config->feeds, config->host_gap_s, config->timeout_s);
    p->pages = articles_new(p->web, book);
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
    fetcher_interrupt(p->web);
    thread_join(&p->thread);
    poller_free(p);
}
