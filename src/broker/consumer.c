#include "broker/consumer.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/memory.h"
#include "broker/parcel.h"
#include "client/producer.h"

#include <inttypes.h>

#define CHECK_EVERY_S 10.0
#define DOUBT_S 3.0               /* A new leader may need a moment before it finds the latest messages. */
#define AHEAD_MAX_S (DAY_S - 600) /* The engine's own limit, less an allowance for clocks that disagree. */
#define BOOKMARK_MAGIC UINT64_C(0x315354414e5753) /* "SWNATS1" */

/* A batch may end inside a message. */
typedef struct {
    uint64_t seq;      /* The message in hand, or 0 before the first. */
    int64_t stored_ns; /* Tells it from the same number in a stream that was made again. */
    uint64_t items;    /* Its documents and refusals that have been passed on. */
} place;

struct consumer {
    broker *broker;
    broker_config config;
    producer *engine;
    place place;
    bool has_place, finished; /* With the message in hand. */
    bool told_of_gap;
    uint64_t items_met; /* In this reading of the message. */
    bool told_of_refusal;
    double next_check_s, doubted_since_s;
    buffer bookmark;
};

status consumer_new(broker *from, const broker_config *config, const address *to, consumer **out, error *err)
{
    consumer *c = NEW(consumer, 1);
    c->broker = from;
    c->config = *config;
    status st = producer_new(to, &c->engine, err);
    if (st != OK)
        consumer_free(c);
    *out = st == OK ? c : NULL;
    return st;
}

void consumer_free(consumer *c)
{
    if (!c)
        return;
    producer_free(c->engine);
    buffer_free(&c->bookmark);
    free(c);
}

static uint64_t subject_hash(const consumer *c)
{
    return hash_bytes(span_of(broker_subject(c->broker)));
}

static void save_place(consumer *c)
{
    buffer_truncate(&c->bookmark, 0);
    sink out = sink_to_buffer(&c->bookmark);
    put_u64(&out, BOOKMARK_MAGIC);
    put_u64(&out, subject_hash(c));
    put_u64(&out, c->place.seq);
    put_i64(&out, c->place.stored_ns);
    put_u64(&out, c->place.items);
    producer_set_bookmark(c->engine, buffer_span(&c->bookmark));
}

/* With no place in this stream and topic, reading begins at the oldest message. */
static status load_place(consumer *c, error *err)
{
    TRY(producer_get_bookmark(c->engine, &c->bookmark, err));
    source in = source_of(buffer_span(&c->bookmark));
    if (get_u64(&in) == BOOKMARK_MAGIC && get_u64(&in) == subject_hash(c)) {
        c->place.seq = get_u64(&in);
        c->place.stored_ns = get_i64(&in);
        c->place.items = get_u64(&in);
    }
    c->has_place = true;
    return OK;
}

/* Makes sure that the stream is still the one that the place is in. */
static status check_place(consumer *c, error *err)
{
    uint64_t first_seq;
    int64_t stored_ns;
    TRY(broker_locate(c->broker, c->place.seq, &first_seq, &stored_ns, err));
    double now_s = clock_steady_s();
    if (stored_ns != c->place.stored_ns && first_seq <= c->place.seq) {
        if (!c->doubted_since_s)
            c->doubted_since_s = now_s;
        if (now_s - c->doubted_since_s < DOUBT_S)
            return fail(err, ERR_IO, "NATS: message %" PRIu64 " is not as the engine read it", c->place.seq);
        c->config.warn("NATS: the stream was replaced, so it is read from its start; nothing counts twice");
        c->place = (place){0};
    }
    if (first_seq > c->place.seq + 1 && !c->told_of_gap) {
        c->config.warn("NATS: the stream has dropped messages %" PRIu64 " to %" PRIu64
                       "; any on this engine's topic were never learned here",
                       c->place.seq + 1, first_seq - 1);
        c->told_of_gap = true;
    }
    c->doubted_since_s = 0;
    c->next_check_s = now_s + CHECK_EVERY_S;
    return OK;
}

static status take(void *context, const document *given, error *err)
{
    consumer *c = context;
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
    consumer *c = context;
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

static status carry(consumer *c, bool *idle, error *err)
{
    if (!c->has_place)
        TRY(load_place(c, err));
    if (clock_steady_s() >= c->next_check_s)
        TRY(check_place(c, err));
    broker_message m;
    TRY(broker_read(c->broker, MAX(c->place.seq + c->finished, 1), &m, err));
    *idle = m.seq == 0;
    if (*idle)
        return producer_wait(c->engine, err);
    if (m.seq != c->place.seq)
        c->place = (place){m.seq, m.stored_ns, 0};
    c->items_met = 0;
    c->finished = c->told_of_refusal = false;
    TRY(parcel_read(m.body, &(feed_handler){take, refuse, c}, err));
    c->finished = true;
    return OK;
}

status consumer_step(consumer *c, bool *idle, error *err)
{
    status st = carry(c, idle, err);
    if (st == OK)
        return OK;
    c->next_check_s = 0;
    producer_wait(c->engine, NULL); /* What was read is learned during the outage. */
    return st;
}
