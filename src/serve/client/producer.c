#include "serve/client/producer.h"

#include "base/memory.h"
#include "serve/client/channel.h"
#include "serve/wire/batch.h"

#include <sys/random.h>

#define POLL_S 0.02 /* Between questions to an engine that gives no credit, or has not yet flushed. */
enum { BATCH_BYTES = 128 << 10, BATCH_DOCUMENTS = 1000, BATCHES_MAX = 16 };

typedef struct {
    buffer documents, bookmark;
    uint32_t count, rejected;
    bool has_bookmark;
} batch;

/* Batches are numbered from 1. Those from `oldest` up to `unsent` are on their way, those from there up to
 * `open` wait for credit, and `open` is being filled. */
struct producer {
    channel *channel;
    uint64_t name;
    batch batches[BATCHES_MAX + 1];
    uint64_t oldest, unsent, open;
    uint64_t credit_bytes, travelling_bytes;
    bool has_turn; /* To send the next batch, which is large. */
    buffer request;
    producer_stats stats;
};

static batch *batch_numbered(producer *p, uint64_t number)
{
    return &p->batches[number % COUNT_OF(p->batches)];
}

status producer_new(const address *to, producer **out, error *err)
{
    producer *p = NEW(producer, 1);
    p->oldest = p->unsent = p->open = 1;
    status st = getrandom(&p->name, sizeof p->name, 0) == sizeof p->name
                    ? channel_open(to, &p->channel, err)
                    : fail_errno(err, "cannot get random bytes");
    if (st != OK)
        producer_free(p);
    *out = st == OK ? p : NULL;
    return st;
}

static void empty_batch(batch *b)
{
    buffer_free(&b->documents);
    buffer_free(&b->bookmark);
    *b = (batch){0};
}

void producer_free(producer *p)
{
    if (!p)
        return;
    for (size_t i = 0; i < COUNT_OF(p->batches); i++)
        empty_batch(&p->batches[i]);
    channel_close(p->channel);
    buffer_free(&p->request);
    free(p);
}

static void send_batch(producer *p, uint64_t number)
{
    const batch *b = batch_numbered(p, number);
    message_start(&p->request, "send", number);
    message_put_u64(&p->request, "producer", p->name);
    message_put_u64(&p->request, "oldest", p->oldest);
    message_put_u64(&p->request, "rejected", b->rejected);
    if (b->has_bookmark)
        message_put_bytes(&p->request, "bookmark", buffer_span(&b->bookmark));
    msgpack_packer packer = message_put_key(&p->request, "documents");
    msgpack_pack_array(&packer, b->count);
    buffer_append(&p->request, b->documents.data, b->documents.size);
    channel_send(p->channel, buffer_span(&p->request));
    if (p->request.size > MIB)
        buffer_free(&p->request);
    p->travelling_bytes += b->documents.size;
}

static bool next_is_large(producer *p)
{
    return p->unsent < p->open && batch_numbered(p, p->unsent)->documents.size > BATCH_BYTES_LARGE;
}

static void send_what_credit_allows(producer *p)
{
    while (p->unsent < p->open && p->travelling_bytes < p->credit_bytes &&
           (p->has_turn || !next_is_large(p))) {
        send_batch(p, p->unsent++);
        p->has_turn = false;
    }
}

static status say_hello(producer *p, message **reply, error *err)
{
    message_start(&p->request, "hello", 0);
    message_put_u64(&p->request, "version", PROTOCOL_VERSION);
    if (next_is_large(p))
        message_put_u64(&p->request, "turn_for", p->name);
    TRY(channel_ask(p->channel, buffer_span(&p->request), "hello", reply, err));
    return map_find(&(*reply)->unpacked.data, "credit")
               ? OK
               : fail(err, ERR_DENIED, "this key has no right to send");
}

static status ask_for_credit(producer *p, error *err)
{
    message *reply;
    TRY(say_hello(p, &reply, err));
    p->credit_bytes = message_u64(reply, "credit");
    p->has_turn = p->credit_bytes > 0 && next_is_large(p);
    span trouble = message_span(reply, "trouble");
    if (p->credit_bytes > 0)
        return OK;
    if (trouble.size)
        TRY(channel_endure(p->channel, trouble, err));
    else
        channel_restart_timeout(p->channel);
    return channel_pause(p->channel, POLL_S, err);
}

static void take_ack(producer *p, message *ack)
{
    batch *b = batch_numbered(p, p->oldest++);
    uint64_t accepted = MIN(message_u64(ack, "accepted"), b->count);
    p->stats.acknowledged += accepted;
    p->stats.refused += b->count - accepted;
    p->credit_bytes = message_u64(ack, "credit");
    p->travelling_bytes -= b->documents.size;
    empty_batch(b);
    channel_restart_timeout(p->channel);
}

static status await_ack(producer *p, error *err)
{
    message *reply;
    status st = channel_receive(p->channel, &reply, err);
    if (reply && message_is(reply, "ack") && reply->id == p->oldest) {
        take_ack(p, reply);
        return OK;
    }
    if (reply || st != OK)
        channel_hang_up(p->channel);
    p->unsent = p->oldest;
    p->travelling_bytes = p->credit_bytes = 0;
    return st;
}

/* Works until no more than so many closed batches are unacknowledged. */
static status settle(producer *p, uint64_t batches_left, error *err)
{
    channel_restart_timeout(p->channel);
    for (send_what_credit_allows(p); p->open - p->oldest > batches_left; send_what_credit_allows(p))
        TRY(p->unsent > p->oldest ? await_ack(p, err) : ask_for_credit(p, err));
    return OK;
}

/* Large documents must not make for a long queue. */
static uint64_t batches_to_hold(producer *p)
{
    uint64_t held = 0;
    for (size_t bytes = 0; held < MIN(p->open - p->oldest, BATCHES_MAX - 1); held++)
        if ((bytes += batch_numbered(p, p->open - 1 - held)->documents.size) > BATCHES_MAX * BATCH_BYTES)
            break;
    return held;
}

static status close_batch(producer *p, error *err)
{
    TRY(settle(p, batches_to_hold(p), err));
    p->open++;
    send_what_credit_allows(p);
    return OK;
}

/* A full batch is closed by the next document, so that a bookmark always joins the document before it. */
status producer_add(producer *p, const document *doc, error *err)
{
    size_t bytes = doc->id.size + doc->source.size + doc->url.size + doc->title.size + doc->text.size;
    if (bytes > MESSAGE_BYTES_MAX - 2 * BATCH_BYTES)
        return document_check(doc, err);
    const batch *full = batch_numbered(p, p->open);
    if (full->documents.size >= BATCH_BYTES || full->count == BATCH_DOCUMENTS)
        TRY(close_batch(p, err));
    batch *b = batch_numbered(p, p->open);
    batch_pack_document(&b->documents, doc);
    b->count++;
    return OK;
}

void producer_count_rejected(producer *p)
{
    batch *b = batch_numbered(p, p->open);
    b->rejected += b->rejected < INT32_MAX;
}

void producer_set_bookmark(producer *p, span bookmark)
{
    batch *b = batch_numbered(p, p->open);
    b->has_bookmark = true;
    buffer_truncate(&b->bookmark, 0);
    buffer_append(&b->bookmark, bookmark.data, bookmark.size);
}

status producer_wait(producer *p, error *err)
{
    const batch *b = batch_numbered(p, p->open);
    if (b->count || b->rejected || b->has_bookmark)
        TRY(close_batch(p, err));
    return settle(p, 0, err);
}

status producer_get_bookmark(producer *p, buffer *out, error *err)
{
    message *reply;
    TRY(producer_wait(p, err));
    TRY(say_hello(p, &reply, err));
    span bookmark = message_span(reply, "bookmark");
    buffer_truncate(out, 0);
    buffer_append(out, bookmark.data, bookmark.size);
    return OK;
}

status producer_flush(producer *p, uint64_t *snapshot_number, error *err)
{
    TRY(producer_wait(p, err));
    for (uint64_t position = 0;;) {
        message *reply;
        message_start(&p->request, "flush", 0);
        message_put_u64(&p->request, "position", position);
        TRY(channel_ask(p->channel, buffer_span(&p->request), "flush", &reply, err));
        position = message_u64(reply, "position");
        *snapshot_number = message_u64(reply, "snapshot");
        if (message_bool(reply, "done"))
            return OK;
        channel_restart_timeout(p->channel);
        TRY(channel_pause(p->channel, POLL_S, err));
    }
}

producer_stats producer_get_stats(const producer *p)
{
    return p->stats;
}
