#include "cli/feed_options.h"

#include "base/memory.h"
#include "cli/destination.h"
#include "cli/terminal.h"
#include "feeds/poller.h"

const option options_feeds[] = {
    {"feeds", OPTION_TEXT, "FILE", NULL, "poll the feeds in this list of addresses or OPML file",
     .setting = true},
    {"full-text", OPTION_FLAG, .help = "fetch the article that each feed item links to", .setting = true},
    {"poll-every", OPTION_NUMBER, "SECONDS", "600", "the time between polls of a feed", 0.05, 604800, true},
    {"host-gap", OPTION_NUMBER, "SECONDS", "1", "the time between requests to one host", 0, 3600, true},
    {"fetch-timeout", OPTION_NUMBER, "SECONDS", "30", "the time that one request may take", 0.05, 3600, true},
    {0}};

struct feed_service {
    feed_list feeds;
    address engine;
    atomic_bool stopping;
    destination sender;
    poller *polling;
};

static status add(void *context, const document *doc, error *err)
{
    return destination_add(context, doc, err);
}

static status commit(void *context, error *err)
{
    return destination_wait(context, err);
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
    TRY(destination_open(a, &service->engine, &service->sender, err));
    poller_config config = {.dir = args_text(a, "dir"),
                            .feeds = &service->feeds,
                            .full_text = args_flag(a, "full-text"),
                            .interval_s = args_number(a, "poll-every"),
                            .host_gap_s = args_number(a, "host-gap"),
                            .timeout_s = args_number(a, "fetch-timeout")};
    return poller_start(&config, &(poller_handler){add, commit, notice, &service->sender}, &service->polling,
                        err);
}

status feed_service_start(const args *a, const address *to, feed_service **out, error *err)
{
    *out = NULL;
    if (!args_given(a, "feeds"))
        return args_flag(a, "full-text") ? fail(err, ERR_USAGE, "--full-text needs --feeds FILE") : OK;
    feed_service *service = NEW(feed_service, 1);
    service->engine = *to;
    service->engine.stop = &service->stopping;
    service->engine.timeout_s = 0;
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
