#include "cli/destination.h"

#include "cli/options/broker_options.h"

status destination_open(const args *a, const address *to, health_registry *health, destination *out,
                        error *err)
{
    *out = (destination){0};
    broker_config config;
    TRY(broker_config_of(a, health, &config, err));
    if (!config.servers)
        return producer_new(to, &out->engine, err);
    /* The address of an engine in this process is no choice of the user's. */
    if (to->endpoint && !to->context)
        return fail(err, ERR_USAGE, "give --nats or --connect, not both");
    return nats_producer_new(&config, to->timeout_s, to->stop, &out->stream, err);
}

void destination_close(destination *d)
{
    producer_free(d->engine);
    nats_producer_free(d->stream);
}

status destination_add(destination *d, const document *doc, error *err)
{
    return d->engine ? producer_add(d->engine, doc, err) : nats_producer_add(d->stream, doc, err);
}

void destination_count_rejected(destination *d)
{
    if (d->engine)
        producer_count_rejected(d->engine);
    else
        nats_producer_count_rejected(d->stream);
}

status destination_wait(destination *d, error *err)
{
    return d->engine ? producer_wait(d->engine, err) : nats_producer_wait(d->stream, err);
}

producer_stats destination_get_stats(const destination *d)
{
    return d->engine ? producer_get_stats(d->engine) : nats_producer_get_stats(d->stream);
}
