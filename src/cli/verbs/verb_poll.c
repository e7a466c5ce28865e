#include "cli/options/broker_options.h"
#include "cli/options/engine_options.h"
#include "cli/options/feed_options.h"
#include "cli/output/terminal.h"
#include "cli/signals.h"
#include "keep/store/folder.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

enum { WATCH_MS = 200 };

static status run(const args *a, error *err)
{
    if (!args_given(a, "feeds") || !(args_given(a, "nats") || args_given(a, "connect")))
        return fail(err, ERR_USAGE, "poll needs --feeds FILE, and --nats or --connect");
    const atomic_bool *stop = signals_catch();
    signal(SIGPIPE, SIG_IGN);
    int lock;
    TRY(folder_lock(args_text(a, "dir"), &lock, err));
    address to = address_of(a);
    feed_service *feeds;
    health_registry *health = health_new(print_notice);
    status st = feed_service_start(a, &to, health, &feeds, err);
    while (st == OK && !*stop)
        poll(NULL, 0, WATCH_MS);
    feed_service_stop(feeds);
    health_free(health);
    close(lock);
    return st;
}

const verb verb_poll = {
    .name = "poll",
    .group = GROUP_INPUT,
    .operands = "",
    .summary = "Poll feeds for a NATS stream, or for an engine on another host",
    .details = "It needs a data folder of its own, where items wait until they are acknowledged. Beside an\n"
               "engine, use `serve --feeds` instead.",
    .example = "sensewire poll --dir poller --feeds feeds.txt --nats nats://broker.example:4222 --topic en",
    .options = {options_dir, options_feeds, options_broker, options_connect},
    .run = run,
};
