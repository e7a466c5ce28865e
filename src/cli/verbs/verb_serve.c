#include "cli/options/alert_options.h"
#include "cli/options/broker_options.h"
#include "cli/options/engine_options.h"
#include "cli/options/feed_options.h"
#include "cli/options/http_options.h"
#include "cli/output/terminal.h"
#include "cli/signals.h"
#include "serve/wire/endpoint.h"

#include <poll.h>
#include <signal.h>
#include <sys/resource.h>

enum { WATCH_MS = 200 };

static const option options[] = {
    {"listen", OPTION_TEXT, "tcp://HOST:PORT", NULL, "also listen there, and on the next port for notices",
     .setting = true},
    {"key", OPTION_TEXT, "FILE", NULL, "the engine's secret key, for --listen", .setting = true},
    {"allow", OPTION_TEXT, "FILE", NULL, "clients' public keys, each with its rights", .setting = true},
    {"no-auth", OPTION_FLAG, .help = "let every user of this machine in through a loopback --listen",
     .setting = true},
    {0}};

/* Each subscriber takes two descriptors. */
static void allow_many_connections(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

static void announce(const args *a, http_server *http)
{
    const char *listen = args_text(a, "listen");
    print_notice("serving on ipc://%s/" ENDPOINT_FILE "%s%s", args_text(a, "dir"), listen ? " and " : "",
                 listen ? listen : "");
    if (http)
        print_notice("the dashboard is at %s", http_server_url(http));
}

/* Runs the edges, which use the engine, until a signal comes or the engine fails. */
static status attend(const args *a, engine *e, http_server *http, const atomic_bool *stop, error *err)
{
    if (http)
        TRY(http_server_start(http, e, err));
    address to = engine_address(e);
    feed_service *feeds;
    TRY(feed_service_start(a, &to, engine_health(e), &feeds, err));
    bridge *stream;
    status st = bridge_start_as_asked(a, &to, engine_health(e), &stream, err);
    if (st == OK)
        announce(a, http);
    while (st == OK && !*stop && !*engine_failed(e))
        poll(NULL, 0, WATCH_MS);
    feed_service_stop(feeds);
    bridge_stop(stream);
    return st;
}

static status run(const args *a, error *err)
{
    engine_config config;
    TRY(engine_config_of(a, &config, err));
    config.webhook = webhook_config_of(a);
    config.serves = true;
    config.listen = args_text(a, "listen");
    config.key_path = args_text(a, "key");
    config.allow_path = args_text(a, "allow");
    config.skips_keys = args_flag(a, "no-auth");
    const atomic_bool *stop = signals_catch();
    signal(SIGPIPE, SIG_IGN); /* The engine outlives whoever reads its log. */
    allow_many_connections();

    http_server *http;
    TRY(http_open_as_asked(a, &http, err));
    engine *e;
    status st = engine_start(&config, &e, err);
    if (st == OK)
        st = attend(a, e, http, stop, err);
    http_server_close(http);
    if (!e)
        return st;
    if (*stop)
        print_notice("stopping: learning what was acknowledged, then saving");
    TRY(engine_stop(e, err));
    return st;
}

const verb verb_serve = {
    .name = "serve",
    .group = GROUP_START,
    .operands = "",
    .summary = "Run an engine until it is stopped",
    .details = "Producers, workers and subscribers reach it through a private socket in the data folder.\n"
               "Ctrl-C or SIGTERM stops it cleanly.",
    .example = "sensewire serve --dir news --http 8080",
    .options = {options_dir, options_workers, options_engine, options_alerts, options_webhook, options,
                options_feeds, options_http, options_broker},
    .run = run,
};
