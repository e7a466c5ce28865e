#include "serve/http/event_stream.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "serve/client/subscriber.h"
#include "serve/query/params.h"
#include "serve/wire/message.h"

#include <inttypes.h>

enum { BLOCK_BYTES = 16 << 10, KIND_BYTES_MAX = 64 };
#define HANG_UP_CHECK_S 1.0
#define KEEP_ALIVE_S 10.0

typedef struct {
    server_state *server;
    client_socket client;
    json_object *given; /* It owns the texts below. */
    span kind;
    const char *words[TOPICS_MAX], *senses[TOPICS_MAX];
    subscriber *subscriber;
    buffer text;
    size_t sent_bytes;
} event_stream;

static void close_stream(void *context)
{
    event_stream *e = context;
    subscriber_free(e->subscriber);
    json_object_put(e->given);
    buffer_free(&e->text);
    e->server->streams--;
    free(e);
}

static bool is_wanted(const event_stream *e, span json)
{
    if (!e->kind.size)
        return true;
    json_object *event = record_parse(json);
    bool matches = span_equal(record_text(event, "kind"), e->kind);
    json_object_put(event);
    return matches;
}

/* A message with no data is not dispatched, but sets the id with which a browser resumes. */
static void put_cursor(event_stream *e, uint64_t seq, uint64_t run)
{
    buffer_printf(&e->text, "id: %" PRIu64 "-%" PRIu64 "\n\n", seq, run);
}

static void put_snapshot(event_stream *e, const update *u)
{
    json_object *news = json_object_new_object();
    record_set_integer(news, "snapshot", (int64_t)u->snapshot.number);
    record_set_integer(news, "documents", (int64_t)u->snapshot.documents);
    record_set_time(news, "time", u->snapshot.time_s);
    record_set_time(news, "published", u->snapshot.published_s);
    buffer_printf(&e->text, "id: %" PRIu64 "\nevent: snapshot\ndata: %s\n\n", u->seq, record_json(news).data);
    json_object_put(news);
}

static void put_update(event_stream *e, const update *u)
{
    if (u->kind == UPDATE_SNAPSHOT)
        put_snapshot(e, u);
    else if (u->kind == UPDATE_EVENT && (u->is_reset || is_wanted(e, u->event)))
        buffer_printf(&e->text, "id: %" PRIu64 "\n%sdata: %.*s\n\n", u->seq,
                      u->is_reset ? "event: reset\n" : "", SPAN_ARGS(u->event));
    else
        return;
    put_cursor(e, u->seq, u->run);
}

/* Waits until there is something to send. False ends the stream. */
static bool refill(event_stream *e)
{
    buffer_truncate(&e->text, e->sent_bytes = 0);
    for (double until_s = clock_steady_s() + KEEP_ALIVE_S; !e->text.size;) {
        update u;
        if (e->server->stopping || client_socket_has_ended(e->client) ||
            subscriber_next(e->subscriber, HANG_UP_CHECK_S, &u, NULL) != OK)
            return false;
        put_update(e, &u);
        if (!e->text.size && clock_steady_s() > until_s)
            buffer_printf(&e->text, ":\n\n");
    }
    return true;
}

static ssize_t read_stream(void *context, uint64_t position, char *out, size_t room)
{
    (void)position;
    event_stream *e = context;
    if (e->sent_bytes == e->text.size && !refill(e))
        return MHD_CONTENT_READER_END_OF_STREAM;
    size_t size = MIN(room, e->text.size - e->sent_bytes);
    memcpy(out, e->text.data + e->sent_bytes, size);
    e->sent_bytes += size;
    return (ssize_t)size;
}

static status read_filters(event_stream *e, subscription *wanted, error *err)
{
    params p = {.given = e->given};
    int64_t after = params_integer(&p, "after", -1, 0, INT64_MAX - 1);
    e->kind = params_text(&p, "kind", KIND_BYTES_MAX);
    *wanted = (subscription){.from = (uint64_t)(after + 1), .words = e->words, .senses = e->senses};
    wanted->run = (uint64_t)params_integer(&p, "run", 0, 0, INT64_MAX);
    wanted->word_count = params_texts(&p, "word", PARAM_WORD_BYTES_MAX, e->words, TOPICS_MAX);
    wanted->sense_count = params_texts(&p, "sense", PARAM_WORD_BYTES_MAX, e->senses, TOPICS_MAX);
    return params_end(&p, err);
}

/* The first update fixes where the stream starts, so whatever happens after the reply begins is in it. Its id
 * goes out at once, for a client that is cut off before any event. */
static status subscribe(event_stream *e, error *err)
{
    subscription wanted;
    TRY(read_filters(e, &wanted, err));
    address to = engine_address(e->server->engine);
    to.stop = &e->server->stopping;
    TRY(subscriber_new(&to, &wanted, &e->subscriber, err));
    update first;
    TRY(subscriber_next(e->subscriber, 0, &first, err));
    buffer_printf(&e->text, "retry: 2000\n\n");
    if (!first.is_reset)
        put_cursor(e, first.seq - (first.kind == UPDATE_EVENT), first.run);
    put_update(e, &first);
    return OK;
}

status event_stream_open(server_state *s, const request *r, json_object *given, reply *out, error *err)
{
    span resumed = request_header(r, "Last-Event-ID");
    if (resumed.size)
        record_set_text(given, "after", span_split(&resumed, '-'));
    if (resumed.size)
        record_set_text(given, "run", resumed);
    event_stream *e = NEW(event_stream, 1);
    e->server = s;
    e->given = json_object_get(given);
    e->client = request_socket(r);
    status st = s->streams++ < STREAMS_MAX
                    ? subscribe(e, err)
                    : fail(err, ERR_BUSY, "%d streams of events are open, which is the limit", STREAMS_MAX);
    if (st != OK) {
        close_stream(e);
        return st;
    }
    reply_start(out, "text/event-stream");
    reply_set_header(out, "X-Accel-Buffering", "no"); /* Or nginx holds events back. */
    out->stream =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_BYTES, read_stream, e, close_stream);
    return OK;
}
