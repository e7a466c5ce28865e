#include "cli/options/broker_options.h"

#include "cli/output/terminal.h"

const option options_broker[] = {
    {"nats", OPTION_TEXT, "URLS", NULL, "go through these JetStream servers: nats://HOST:PORT,...",
     .setting = true},
    {"nats-password-file", OPTION_TEXT, "FILE", NULL,
     "the password of the USER in nats://USER@HOST:PORT, or a token", .setting = true},
    {"stream", OPTION_TEXT, "NAME", "sensewire", "the stream of news there", .setting = true},
    {"topic", OPTION_TEXT, "NAME", NULL, "the one topic of that stream to publish or learn", .setting = true},
    {0}};

status broker_config_of(const args *a, health_registry *health, broker_config *out, error *err)
{
    *out = (broker_config){args_text(a, "nats"),
                           args_text(a, "nats-password-file"),
                           args_text(a, "stream"),
                           args_text(a, "topic"),
                           health,
                           print_notice};
    if (args_nth(a, "nats", 1))
        return fail(err, ERR_USAGE, "give --nats once, with commas between the servers");
    if (args_nth(a, "topic", 1))
        return fail(err, ERR_USAGE, "give --topic once");
    if (!out->servers && (out->topic || out->password_path || args_given(a, "stream")))
        return fail(err, ERR_USAGE, "--stream, --topic and --nats-password-file need --nats");
    return OK;
}

status bridge_start_as_asked(const args *a, const address *to, health_registry *health, bridge **out,
                             error *err)
{
    broker_config config;
    *out = NULL;
    TRY(broker_config_of(a, health, &config, err));
    return config.servers ? bridge_start(&config, to, args_text(a, "dir"), out, err) : OK;
}
