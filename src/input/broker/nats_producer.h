/* Publishes documents to the stream of news: a producer whose engine is a broker. One batch travels at a
 * time, so their order holds through any failure. One thread at a time. */
#pragma once

#include "input/broker/broker.h"
#include "serve/client/producer.h"

typedef struct nats_producer nats_producer;

/* `timeout_s` and `stop` are as in an address. Connects to nothing yet. On failure *out is NULL. */
status nats_producer_new(const broker_config *config, double timeout_s, const atomic_bool *stop,
                         nats_producer **out, error *err);
/* Drops what has not been acknowledged. NULL is fine. */
void nats_producer_free(nats_producer *p);

/* These are as a producer's. A document that fits no message is reported, and counted as refused. */
status nats_producer_add(nats_producer *p, const document *doc, error *err);
void nats_producer_count_rejected(nats_producer *p);
status nats_producer_wait(nats_producer *p, error *err);
producer_stats nats_producer_get_stats(const nats_producer *p);
