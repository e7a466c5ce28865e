/* The options that put NATS JetStream between producers and engines. */
#pragma once

#include "cli/options/args.h"
#include "input/broker/bridge.h"

extern const option options_broker[]; /* --nats, its password, --stream, --topic */

/* It borrows from `a`. `servers` is NULL without --nats, which makes --stream and --topic errors. */
status broker_config_of(const args *a, health_registry *health, broker_config *out, error *err);
/* For `serve`. Without --nats it does nothing, and *out is NULL. */
status bridge_start_as_asked(const args *a, const address *to, health_registry *health, bridge **out,
                             error *err);
