/* A connection to NATS JetStream, which holds one stream of news and one of alerts. It reaches only the
 * servers that are listed, never one that a cluster advertises. Each call makes one attempt: it connects and
 * creates the streams if need be, and hangs up if it fails. One thread at a time. */
#pragma once

#include "base/error.h"
#include "base/health.h"
#include "base/span.h"

#include <stdint.h>

typedef struct broker broker;

/* The strings are borrowed for as long as the broker lives. */
typedef struct {
    const char *servers; /* nats://HOST:PORT or tls://HOST:PORT, parted by commas. They may hold passwords. */
    const char *password_path; /* Or NULL. */
    const char *stream;
    const char *topic;       /* NULL publishes under "general", and reads every topic. */
    health_registry *health; /* For outages and losses. If it is NULL, they only go to `warn`. */
    health_log *warn;
} broker_config;

/* Checks the names, reads the password, and connects to nothing. On failure *out is NULL. */
status broker_new(const broker_config *config, broker **out, error *err);
void broker_free(broker *b); /* NULL is fine. */

/* What broker_read reads, such as "sensewire.news.en". */
const char *broker_subject(const broker *b);

typedef enum { BROKER_NEWS, BROKER_ALERTS, BROKER_STREAMS } broker_stream;

/* The most that one message may hold, by the server's max_payload and the stream's max_msg_size. */
status broker_room(broker *b, broker_stream in, size_t *bytes, error *err);
/* Returns once most replicas have it. The stream drops a repeat of an id on one subject. News is refused,
 * with ERR_USAGE, while the stream's settings would lose it. */
status broker_publish(broker *b, broker_stream to, uint64_t id, span body, error *err);

typedef struct {
    uint64_t seq; /* From 1. */
    int64_t stored_ns;
    span body; /* Valid until the next broker_read. */
} broker_message;

/* The topic's first message from that number on. Its `seq` is 0 if there is none yet. */
status broker_read(broker *b, uint64_t from_seq, broker_message *out, error *err);

/* These three ask the leader of the stream of news. */
typedef struct {
    uint64_t last_seq;
    error lossiness; /* Its code is OK unless the stream's settings lose documents. */
} broker_extent;

status broker_describe(broker *b, broker_extent *out, error *err);
/* When the message was stored, or 0 if there is no such message. */
status broker_stored_at(broker *b, uint64_t seq, int64_t *stored_ns, error *err);
/* How many of these messages, of any topic, the stream no longer holds. */
status broker_count_missing(broker *b, uint64_t first_seq, uint64_t last_seq, uint64_t *count, error *err);

/* Reports a failure as trouble, under a key that names the caller's job, and pauses before the next attempt.
 */
void broker_back_off(broker *b, const char *job, const error *why);
/* Ends that trouble. */
void broker_recover(broker *b, const char *job);
