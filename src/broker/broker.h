/* A connection to NATS JetStream, which holds one stream of news and one of alerts. It reaches only the
 * servers that are listed, never one that a cluster advertises. Each call makes one attempt: it connects and
 * creates the streams if need be, and hangs up if it fails. One thread at a time. */
#pragma once

#include "base/error.h"
#include "base/span.h"

#include <stdint.h>

typedef struct broker broker;

/* The strings are borrowed for as long as the broker lives. */
typedef struct {
    const char *servers; /* nats://HOST:PORT or tls://HOST:PORT, parted by commas. They may hold passwords. */
    const char *stream;
    const char *topic; /* NULL publishes under "general", and reads every topic. */
    /* Tells of an outage, and of its end. */
    __attribute__((format(printf, 1, 2))) void (*warn)(const char *format, ...);
} broker_config;

/* Checks the names, and connects to nothing. On failure *out is NULL. */
status broker_new(const broker_config *config, broker **out, error *err);
void broker_free(broker *b); /* NULL is fine. */

/* What broker_read reads, such as "sensewire.news.en". */
const char *broker_subject(const broker *b);
/* The most that one message may hold. */
status broker_room(broker *b, size_t *bytes, error *err);

typedef enum { BROKER_NEWS, BROKER_ALERTS, BROKER_STREAMS } broker_stream;

/* Returns once most replicas have it. The stream drops a repeat of an id on one subject. */
status broker_publish(broker *b, broker_stream to, uint64_t id, span body, error *err);

typedef struct {
    uint64_t seq; /* From 1. */
    int64_t stored_ns;
    span body; /* Valid until the next broker_read. */
} broker_message;

/* The topic's first message from that number on. Its `seq` is 0 if there is none yet. */
status broker_read(broker *b, uint64_t from_seq, broker_message *out, error *err);
/* Asks the stream's leader for the oldest number that it holds, and when message `seq` was stored: 0 if it
 * has no such message. */
status broker_locate(broker *b, uint64_t seq, uint64_t *first_seq, int64_t *stored_ns, error *err);

/* Reports the first of a run of failures, and pauses before the next attempt. */
void broker_back_off(broker *b, const error *why);
/* Ends a run of failures. */
void broker_recover(broker *b);
