#include "cli/options/feed_options.h"

#include "base/memory.h"
#include "cli/destination.h"
#include "cli/output/terminal.h"
#include "input/feeds/feed_store.h"
#include "input/feeds/poller.h"

#include <inttypes.h>

const option options_feeds[] = {
    {"feeds", OPTION_TEXT, "FILE", NULL, "poll the feeds in this list of addresses or OPML file",
     .setting = true},
    {"no-feeds", OPTION_FLAG, .help = "retire the feeds that were polled in this folder", .setting = true},
    {"full-text", OPTION_FLAG, .help = "fetch the article that each feed item links to", .setting = true},
    {"poll-every", OPTION_NUMBER, "SECONDS", "600", "the time between polls of a feed", 0.05, 604800, true},
    {"host-gap", OPTION_NUMBER, "SECONDS", "1", "the time between requests to one host", 0, 3600, true},
    {"fetch-timeout", OPTION_NUMBER, "SECONDS", "30", "the time that one request may take", 0.05, 3600, true},
    {0}};

/* While another host is out of reach, polling must go on, or items would drop off their feeds unseen. */
#define REMOTE_TIMEOUT_S 3.0

struct feed_service {
    const args *options;
    health_registry *health;
    feed_list feeds;
    address engine;
    atomic_bool stopping;
    destination sender;
    poller *polling;
};

/* After a failure the poller gives the same items again, so the sender must forget them. */
static status forget_on_failure(feed_service *service, status st)
{
    destination fresh;
    if (st != OK &&
        destination_open(service->options, &service->engine, service->health, &fresh, NULL) == OK) {
        destination_close(&service->sender);
        service->sender = fresh;
    }
    return st;
}

static status add(void *context, const document *doc, error *err)
{
    feed_service *service = context;
    return forget_on_failure(service, destination_add(&service->sender, doc, err));
}

static status commit(void *context, error *err)
{
    feed_service *service = context;
    return forget_on_failure(service, destination_wait(&service->sender, err));
}

static void notice(void *context, const char *message)
{
    (void)context;
    print_notice("%s", message);
}

static status start(feed_service *service, const args *a, error *err)
{
    for (size_t i = 0; args_nth(a, "feeds", i); i++)
        TRY(feed_list_read(args_nth(a, "feeds", i), &service->feeds, err));
    TRY(destination_open(a, &service->engine, service->health, &service->sender, err));
    poller_config config = {.dir = args_text(a, "dir"),
                            .feeds = &service->feeds,
                            .health = service->health,
                            .full_text = args_flag(a, "full-text"),
                            .interval_s = args_number(a, "poll-every"),
                            .host_gap_s = args_number(a, "host-gap"),
                            .timeout_s = args_number(a, "fetch-timeout")};
    return poller_start(&config, &(poller_handler){add, commit, notice, service}, &service->polling, err);
}

static void report_unpolled(const char *dir, health_registry *health)
{
    feed_backlog left;
    error why;
    if (feed_store_mark_stopped(dir, &left, &why) != OK)
        health_raise(health, HEALTH_FEEDS, "store", "%s", why.message);
    else if (left.feeds || left.items)
        health_raise(health, HEALTH_FEEDS, "unpolled",
                     "feeds that were polled here no longer are (feeds: %" PRId64 ", items waiting: %" PRId64
                     "); restart with --feeds FILE, or once with --no-feeds to retire them",
                     left.feeds, left.items);
}

/* With --no-feeds the list is empty, and the poller only delivers what is left in its queue. */
status feed_service_start(const args *a, const address *to, health_registry *health, feed_service **out,
                          error *err)
{
    *out = NULL;
    if (args_given(a, "feeds") && args_flag(a, "no-feeds"))
        return fail(err, ERR_USAGE, "give --feeds or --no-feeds, not both");
    if (!args_given(a, "feeds") && args_flag(a, "full-text"))
        return fail(err, ERR_USAGE, "--full-text needs --feeds FILE");
    if (!args_given(a, "feeds") && !args_flag(a, "no-feeds")) {
        report_unpolled(args_text(a, "dir"), health);
        return OK;
    }
    feed_service *service = NEW(feed_service, 1);
    service->options = a;
    service->health = health;
    service->engine = *to;
    service->engine.stop = &service->stopping;
    service->engine.timeout_s = to->context && !args_given(a, "nats") ? 0 : REMOTE_TIMEOUT_S;
    status st = start(service, a, err);
    if (st == OK)
        *out = service;
    else
        feed_service_stop(service);
    return st;
}

void feed_service_stop(feed_service *service)
{
    if (!service)
        return;
    atomic_store(&service->stopping, true);
    poller_stop(service->polling);
    destination_close(&service->sender);
    feed_list_free(&service->feeds);
    free(service);
}
