#include "broker/shipper.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/memory.h"
#include "broker/parcel.h"
#include "wire/batch.h"

#include <sys/random.h>

enum { PARCEL_BYTES_USUAL = 128 << 10, PARCEL_DOCUMENTS_MAX = 1000, ENVELOPE_BYTES_MAX = 64 };

struct shipper {
    broker *broker;
    broker_config config;
    double timeout_s;
    const atomic_bool *stop;
    uint64_t name; /* Random, so that two shippers' ids differ. */
    uint64_t parcels;
    size_t room_bytes; /* 0 until a server has told it. */
    buffer documents, packed, parcel;
    uint32_t count;
    uint64_t rejected;
    producer_stats stats;
};

status shipper_new(const broker_config *config, double timeout_s, const atomic_bool *stop, shipper **out,
                   error *err)
{
    shipper *s = NEW(shipper, 1);
    *s = (shipper){.config = *config, .timeout_s = timeout_s, .stop = stop};
    status st = getrandom(&s->name, sizeof s->name, 0) == sizeof s->name
                    ? broker_new(config, &s->broker, err)
                    : fail_errno(err, "cannot get random bytes");
    if (st != OK)
        shipper_free(s);
    *out = st == OK ? s : NULL;
    return st;
}

void shipper_free(shipper *s)
{
    if (!s)
        return;
    broker_free(s->broker);
    buffer_free(&s->documents);
    buffer_free(&s->packed);
    buffer_free(&s->parcel);
    free(s);
}

static status measure(shipper *s, error *err)
{
    return broker_room(s->broker, &s->room_bytes, err);
}

/* The id covers the contents, which may have grown since an attempt that failed. */
static status publish(shipper *s, error *err)
{
    span parcel = buffer_span(&s->parcel);
    return broker_publish(s->broker, BROKER_NEWS, hash_pair(s->name + s->parcels, hash_bytes(parcel)), parcel,
                          err);
}

static status persist(shipper *s, status (*attempt)(shipper *, error *), error *err)
{
    double started_s = clock_steady_s();
    for (error why; attempt(s, &why) != OK; broker_back_off(s->broker, &why)) {
        if (*s->stop)
            return fail(err, ERR_STOPPED, "stopped");
        if (s->timeout_s > 0 && (why.code != ERR_IO || clock_steady_s() - started_s >= s->timeout_s))
            return fail(err, why.code == ERR_IO ? ERR_TIMEOUT : why.code, "%s", why.message);
    }
    broker_recover(s->broker);
    return OK;
}

status shipper_wait(shipper *s, error *err)
{
    while (s->count || s->rejected) {
        uint32_t rejected = (uint32_t)MIN(s->rejected, BATCH_DOCUMENTS_MAX);
        parcel_pack(&s->parcel, buffer_span(&s->documents), s->count, rejected);
        TRY(persist(s, publish, err));
        s->parcels++;
        s->stats.acknowledged += s->count;
        s->rejected -= rejected;
        s->count = 0;
        buffer_truncate(&s->documents, 0);
    }
    return OK;
}

status shipper_add(shipper *s, const document *doc, error *err)
{
    if (!s->room_bytes)
        TRY(persist(s, measure, err));
    buffer_truncate(&s->packed, 0);
    batch_pack_document(&s->packed, doc);
    size_t bytes = s->packed.size + ENVELOPE_BYTES_MAX;
    if (bytes > s->room_bytes) {
        s->config.warn("the document \"%.*s\" is %zu bytes; the limit is %zu (the NATS server's max_payload)",
                       SPAN_ARGS(doc->id.size ? doc->id : doc->title), bytes, s->room_bytes);
        s->stats.refused++;
        s->rejected++;
        return OK;
    }
    if (s->count == PARCEL_DOCUMENTS_MAX ||
        s->documents.size + bytes > MIN(PARCEL_BYTES_USUAL, s->room_bytes))
        TRY(shipper_wait(s, err));
    buffer_append(&s->documents, s->packed.data, s->packed.size);
    s->count++;
    return OK;
}

void shipper_count_rejected(shipper *s)
{
    s->rejected++;
}

producer_stats shipper_get_stats(const shipper *s)
{
    return s->stats;
}
