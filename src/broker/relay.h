/* Ties an engine to the streams, from a thread of its own: news in, alerts out. It outlasts any outage. */
#pragma once

#include "broker/broker.h"
#include "client/address.h"

typedef struct relay relay;

/* `dir` is the engine's folder. On failure *out is NULL. */
status relay_start(const broker_config *config, const address *to, const char *dir, relay **out, error *err);
/* Call it while the engine still runs. NULL is fine. */
void relay_stop(relay *r);
