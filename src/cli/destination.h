/* Where a verb sends documents: to an engine or, with --nats, to the stream. */
#pragma once

#include "cli/options/args.h"
#include "input/broker/nats_producer.h"

/* One of the two is set. */
typedef struct {
    producer *engine;
    nats_producer *stream;
} destination;

/* For a verb with options_broker. The address's timeout and `stop` govern the stream too. Its outages go to
 * `health`, or to stderr if that is NULL. */
status destination_open(const args *a, const address *to, health_registry *health, destination *out,
                        error *err);
void destination_close(destination *d);

/* These are as a producer's. */
status destination_add(destination *d, const document *doc, error *err);
void destination_count_rejected(destination *d);
status destination_wait(destination *d, error *err);
producer_stats destination_get_stats(const destination *d);
