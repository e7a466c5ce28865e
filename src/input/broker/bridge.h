/* Ties an engine to the streams, from a thread of its own: news in, alerts out. It outlasts any outage. */
#pragma once

#include "input/broker/broker.h"
#include "serve/client/address.h"

typedef struct bridge bridge;

/* `dir` is the engine's folder. On failure *out is NULL. */
status bridge_start(const broker_config *config, const address *to, const char *dir, bridge **out,
                    error *err);
/* Call it while the engine still runs. NULL is fine. */
void bridge_stop(bridge *b);
