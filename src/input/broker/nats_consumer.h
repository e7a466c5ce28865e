/* Carries the stream of news to an engine. Its place in the stream is the engine's bookmark, which is
 * journalled with each batch, so a restart of either side loses and repeats nothing. One thread at a time. */
#pragma once

#include "input/broker/broker.h"
#include "serve/client/address.h"

typedef struct nats_consumer nats_consumer;

/* The broker stays the caller's. On failure *out is NULL. */
status nats_consumer_new(broker *from, const broker_config *config, const address *to, nats_consumer **out,
                         error *err);
void nats_consumer_free(nats_consumer *c); /* NULL is fine. */

/* Carries one message, or sets *idle if there is none. After a failure, call it again. */
status nats_consumer_step(nats_consumer *c, bool *idle, error *err);
