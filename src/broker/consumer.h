/* Carries the stream of news to an engine. Its place in the stream is the engine's bookmark, which is
 * journalled with each batch, so a restart of either side loses and repeats nothing. One thread at a time. */
#pragma once

#include "broker/broker.h"
#include "client/address.h"

typedef struct consumer consumer;

/* The broker stays the caller's. On failure *out is NULL. */
status consumer_new(broker *from, const broker_config *config, const address *to, consumer **out, error *err);
void consumer_free(consumer *c); /* NULL is fine. */

/* Carries one message, or sets *idle if there is none. After a failure, call it again. */
status consumer_step(consumer *c, bool *idle, error *err);
