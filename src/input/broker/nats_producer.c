#include "input/broker/nats_producer.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/scan.h"
#include "input/broker/payload.h"
#include "serve/wire/batch.h"

#include <sys/random.h>

enum { PAYLOAD_BYTES_USUAL = 128 << 10, PAYLOAD_DOCUMENTS_MAX = 1000, ENVELOPE_BYTES_MAX = 64 };
enum { NAME_BYTES_MAX = 200 };

struct nats_producer {
    broker *broker;
    broker_config config;
    double timeout_s;
    const atomic_bool *stop;
    uint64_t name; /* Random, so that two producers' ids differ. */
    uint64_t payloads;
    size_t room_bytes; /* 0 until a server has told it. */
    buffer documents, packed, payload;
    uint32_t count;
    uint64_t rejected;
    producer_stats stats;
};

status nats_producer_new(const broker_config *config, double timeout_s, const atomic_bool *stop,
                         nats_producer **out, error *err)
{
    nats_producer *p = NEW(nats_producer, 1);
    *p = (nats_producer){.config = *config, .timeout_s = timeout_s, .stop = stop};
    status st = getrandom(&p->name, sizeof p->name, 0) == sizeof p->name
                    ? broker_new(config, &p->broker, err)
                    : fail_errno(err, "cannot get random bytes");
    if (st != OK)
        nats_producer_free(p);
    *out = st == OK ? p : NULL;
    return st;
}

void nats_producer_free(nats_producer *p)
{
    if (!p)
        return;
    broker_free(p->broker);
    buffer_free(&p->documents);
    buffer_free(&p->packed);
    buffer_free(&p->payload);
    free(p);
}

static status measure(nats_producer *p, error *err)
{
    return broker_room(p->broker, BROKER_NEWS, &p->room_bytes, err);
}

/* The id covers the contents, which may have grown since an attempt that failed. */
static status publish(nats_producer *p, error *err)
{
    span payload = buffer_span(&p->payload);
    return broker_publish(p->broker, BROKER_NEWS, hash_pair(p->name + p->payloads, hash_bytes(payload)),
                          payload, err);
}

static status persist(nats_producer *p, status (*attempt)(nats_producer *, error *), error *err)
{
    double started_s = clock_steady_s();
    for (error why; attempt(p, &why) != OK; broker_back_off(p->broker, "publish", &why)) {
        if (*p->stop)
            return fail(err, ERR_STOPPED, "stopped");
        if (why.code == ERR_USAGE ||
            (p->timeout_s > 0 && (why.code != ERR_IO || clock_steady_s() - started_s >= p->timeout_s)))
            return fail(err, why.code == ERR_IO ? ERR_TIMEOUT : why.code, "%s", why.message);
    }
    broker_recover(p->broker, "publish");
    return OK;
}

status nats_producer_wait(nats_producer *p, error *err)
{
    while (p->count || p->rejected) {
        uint32_t rejected = (uint32_t)MIN(p->rejected, BATCH_DOCUMENTS_MAX);
        payload_pack(&p->payload, buffer_span(&p->documents), p->count, rejected);
        TRY(persist(p, publish, err));
        p->payloads++;
        p->stats.acknowledged += p->count;
        p->rejected -= rejected;
        p->count = 0;
        buffer_truncate(&p->documents, 0);
    }
    return OK;
}

static void report_too_large(const nats_producer *p, const document *doc, size_t bytes)
{
    error why;
    error_set(&why, ERR_TOO_LARGE,
              "the document \"%.*s\" is %zu bytes; the limit is %zu (the NATS server's max_payload, or the "
              "stream's max_msg_size)",
              SPAN_ARGS(span_before(doc->id.size    ? doc->id
                                    : doc->url.size ? doc->url
                                                    : doc->title,
                                    NAME_BYTES_MAX)),
              bytes, p->room_bytes);
    if (p->config.health)
        health_incident(p->config.health, HEALTH_BROKER, "size", "%s", why.message);
    else
        p->config.warn("%s", why.message);
}

status nats_producer_add(nats_producer *p, const document *doc, error *err)
{
    if (!p->room_bytes)
        TRY(persist(p, measure, err));
    buffer_truncate(&p->packed, 0);
    batch_pack_document(&p->packed, doc);
    size_t bytes = p->packed.size + ENVELOPE_BYTES_MAX;
    if (bytes > p->room_bytes) {
        report_too_large(p, doc, bytes);
        p->stats.refused++;
        p->rejected++;
        return OK;
    }
    if (p->count == PAYLOAD_DOCUMENTS_MAX ||
        p->documents.size + bytes > MIN(PAYLOAD_BYTES_USUAL, p->room_bytes))
        TRY(nats_producer_wait(p, err));
    buffer_append(&p->documents, p->packed.data, p->packed.size);
    p->count++;
    return OK;
}

void nats_producer_count_rejected(nats_producer *p)
{
    p->rejected++;
}

producer_stats nats_producer_get_stats(const nats_producer *p)
{
    return p->stats;
}
