#include "input/broker/nats_consumer.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/memory.h"
#include "input/broker/payload.h"
#include "serve/client/producer.h"

#include <inttypes.h>

#define CHECK_EVERY_S 10.0
#define DOUBT_S 3.0               /* A new leader may need a moment before it finds the latest messages. */
#define AHEAD_MAX_S (DAY_S - 600) /* The engine's own limit, less an allowance for clocks that disagree. */
#define BOOKMARK_MAGIC UINT64_C(0x325354414e5753)   /* "SWNATS2" */
#define BOOKMARK_MAGIC_1 UINT64_C(0x315354414e5753) /* It has no `accounted_seq` or `lost`. */

/* A batch may end inside a message. */
typedef struct {
    uint64_t seq;      /* The message in hand, or 0 before the first. */
    int64_t stored_ns; /* Tells it from the same number in a stream that was made again. */
    uint64_t items;    /* Its documents and refusals that have been passed on. */
    uint64_t
        accounted_seq; /* Every message up to it was read, was of another topic, or is counted as lost. */
    uint64_t lost;
} place;

struct nats_consumer {
    broker *broker;
    broker_config config;
    producer *engine;
    place place;
    bool has_place, finished; /* With the message in hand. */
    uint64_t items_met;       /* In this reading of the message. */
    bool told_of_refusal;
    uint64_t last_seq; /* The stream's, at the last check. */
    double next_check_s, doubted_since_s;
    buffer bookmark;
};

status nats_consumer_new(broker *from, const broker_config *config, const address *to, nats_consumer **out,
                         error *err)
{
    nats_consumer *c = NEW(nats_consumer, 1);
    c->broker = from;
    c->config = *config;
    status st = producer_new(to, &c->engine, err);
    if (st != OK)
        nats_consumer_free(c);
    *out = st == OK ? c : NULL;
    return st;
}

void nats_consumer_free(nats_consumer *c)
{
    if (!c)
        return;
    producer_free(c->engine);
    buffer_free(&c->bookmark);
    free(c);
}

static uint64_t subject_hash(const nats_consumer *c)
{
    return hash_bytes(span_of(broker_subject(c->broker)));
}

static void save_place(nats_consumer *c)
{
    buffer_truncate(&c->bookmark, 0);
    sink out = sink_to_buffer(&c->bookmark);
    put_u64(&out, BOOKMARK_MAGIC);
    put_u64(&out, subject_hash(c));
    put_u64(&out, c->place.seq);
    put_i64(&out, c->place.stored_ns);
    put_u64(&out, c->place.accounted_seq);
    put_u64(&out, c->place.lost);
    put_u64(&out, c->place.items);
    producer_set_bookmark(c->engine, buffer_span(&c->bookmark));
}

/* With no place in this stream and topic, reading begins at the oldest message. */
static status load_place(nats_consumer *c, error *err)
{
    TRY(producer_get_bookmark(c->engine, &c->bookmark, err));
    source in = source_of(buffer_span(&c->bookmark));
    uint64_t magic = get_u64(&in);
    if ((magic == BOOKMARK_MAGIC || magic == BOOKMARK_MAGIC_1) && get_u64(&in) == subject_hash(c)) {
        c->place.seq = get_u64(&in);
        c->place.stored_ns = get_i64(&in);
        c->place.accounted_seq = magic == BOOKMARK_MAGIC ? get_u64(&in) : c->place.seq;
        c->place.lost = magic == BOOKMARK_MAGIC ? get_u64(&in) : 0;
        c->place.items = get_u64(&in);
    }
    health_set_counter(c->config.health, "nats_messages_lost", c->place.lost);
    c->has_place = true;
    return OK;
}

/* Makes sure that the stream is still the one that the place is in. */
static status check_place(nats_consumer *c, error *err)
{
    broker_extent stream;
    int64_t stored_ns;
    TRY(broker_stored_at(c->broker, c->place.seq, &stored_ns, err));
    TRY(broker_describe(c->broker, &stream, err));
    if (stream.lossiness.code == OK)
        health_clear(c->config.health, HEALTH_BROKER, "settings");
    else
        health_raise(c->config.health, HEALTH_BROKER, "settings", "%s", stream.lossiness.message);
    double now_s = clock_steady_s();
    if (stream.last_seq < MAX(c->place.seq, c->place.accounted_seq) ||
        (stored_ns && stored_ns != c->place.stored_ns)) {
        if (!c->doubted_since_s)
            c->doubted_since_s = now_s;
        if (now_s - c->doubted_since_s < DOUBT_S)
            return fail(err, ERR_IO, "NATS: message %" PRIu64 " is not as the engine read it", c->place.seq);
        health_incident(c->config.health, HEALTH_BROKER, "replaced",
                        "NATS: the stream was replaced, so it is read from its start; nothing counts twice, "
                        "but what was unread in the old one is lost");
        c->place = (place){.lost = c->place.lost};
    }
    c->doubted_since_s = 0;
    c->next_check_s = now_s + CHECK_EVERY_S;
    c->last_seq = stream.last_seq;
    return OK;
}

/* No message up to this one can be read any more. Each was of another topic, or else is gone. */
static status account_up_to(nats_consumer *c, uint64_t last_seq, error *err)
{
    uint64_t first_seq = c->place.accounted_seq + 1, missing;
    if (first_seq > last_seq)
        return OK;
    TRY(broker_count_missing(c->broker, first_seq, last_seq, &missing, err));
    c->place.accounted_seq = last_seq;
    c->place.lost += missing;
    save_place(c);
    health_set_counter(c->config.health, "nats_messages_lost", c->place.lost);
    if (missing)
        health_incident(c->config.health, HEALTH_BROKER, "gap",
                        "NATS: the stream has dropped messages %" PRIu64 " to %" PRIu64 " (%" PRIu64
                        " of them) before they were read%s",
                        first_seq, last_seq, missing,
                        c->config.topic ? "; some may have been of other topics" : "");
    return OK;
}

static status take(void *context, const document *given, error *err)
{
    nats_consumer *c = context;
    if (++c->items_met <= c->place.items)
        return OK;
    /* An engine drops a date that is far ahead of its clock. Judged by the broker's, the same dates go
     * in every engine, however late it reads. */
    document doc = *given;
    if (doc.time_s > c->place.stored_ns / 1000000000 + AHEAD_MAX_S)
        doc.time_s = TIME_MAX;
    TRY(producer_add(c->engine, &doc, err));
    c->place.items++;
    save_place(c);
    return OK;
}

static void refuse(void *context, const error *why)
{
    nats_consumer *c = context;
    if (++c->items_met <= c->place.items)
        return;
    if (why->message[0] && !c->told_of_refusal) {
        c->config.warn("NATS: message %" PRIu64 ": %s", c->place.seq, why->message);
        c->told_of_refusal = true;
    }
    producer_count_rejected(c->engine);
    c->place.items++;
    save_place(c);
}

static status carry(nats_consumer *c, bool *idle, error *err)
{
    if (!c->has_place)
        TRY(load_place(c, err));
    if (clock_steady_s() >= c->next_check_s)
        TRY(check_place(c, err));
    broker_message m;
    TRY(broker_read(c->broker, MAX(c->place.seq + c->finished, 1), &m, err));
    *idle = m.seq == 0;
    TRY(account_up_to(c, *idle ? c->last_seq : m.seq - 1, err));
    if (*idle)
        return producer_wait(c->engine, err);
    if (m.seq != c->place.seq)
        c->place = (place){m.seq, m.stored_ns, 0, c->place.accounted_seq, c->place.lost};
    c->items_met = 0;
    c->finished = c->told_of_refusal = false;
    TRY(payload_read(m.body, &(feed_handler){take, refuse, c}, err));
    c->finished = true;
    c->place.accounted_seq = MAX(c->place.accounted_seq, m.seq);
    save_place(c);
    return OK;
}

status nats_consumer_step(nats_consumer *c, bool *idle, error *err)
{
    status st = carry(c, idle, err);
    if (st == OK)
        return OK;
    c->next_check_s = 0;
    producer_wait(c->engine, NULL); /* What was read is learned during the outage. */
    return st;
}
