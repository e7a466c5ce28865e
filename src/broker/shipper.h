/* Publishes documents to the stream of news: a producer whose engine is a broker. One batch travels at a
 * time, so their order holds through any failure. One thread at a time. */
#pragma once

#include "broker/broker.h"
#include "client/producer.h"

typedef struct shipper shipper;

/* `timeout_s` and `stop` are as in an address. Connects to nothing yet. On failure *out is NULL. */
status shipper_new(const broker_config *config, double timeout_s, const atomic_bool *stop, shipper **out,
                   error *err);
/* Drops what has not been acknowledged. NULL is fine. */
void shipper_free(shipper *s);

/* These are as a producer's. A document that fits no message is reported, and counted as refused. */
status shipper_add(shipper *s, const document *doc, error *err);
void shipper_count_rejected(shipper *s);
status shipper_wait(shipper *s, error *err);
producer_stats shipper_get_stats(const shipper *s);
