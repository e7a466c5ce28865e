#include "engine/desk.h"

#include "base/memory.h"
#include "base/record.h"
#include "engine/event_page.h"
#include "query/query.h"
#include "text/tokenizer.h"
#include "wire/delta.h"
#include "wire/message.h"
#include "wire/socket.h"

#include <inttypes.h>
#include <sys/resource.h>
#include <unistd.h>

#define IDLE_S 30.0 /* Then files are closed, so that removed snapshots give their space back. */
enum { SNAPSHOTS_OPEN = 4, NICENESS = 10 };

struct desk {
    hub *hub;
    void *socket;
    tokenizer *words;
    query *queries;
    events *events;
    snapshot *snapshots[SNAPSHOTS_OPEN]; /* The last used comes first. */
    message request;
    buffer reply, scratch;
};

desk *desk_new(hub *h, void *socket)
{
    desk *d = NEW(desk, 1);
    *d = (desk){.hub = h, .socket = socket, .words = tokenizer_new()};
    return d;
}

static void close_files(desk *d)
{
    query_close(d->queries);
    events_close(d->events);
    d->queries = NULL;
    d->events = NULL;
    for (size_t i = 0; i < SNAPSHOTS_OPEN; i++) {
        snapshot_close(d->snapshots[i]);
        d->snapshots[i] = NULL;
    }
    buffer_free(&d->reply);
    buffer_free(&d->scratch);
}

void desk_free(desk *d)
{
    if (!d)
        return;
    close_files(d);
    tokenizer_free(d->words);
    free(d);
}

/* The filters borrow from the request, and from `spellings`. */
static status read_filters(desk *d, event_filter *filters, buffer *spellings, size_t *count, error *err)
{
    msgpack_object_array words = message_array(&d->request, "words"),
                         senses = message_array(&d->request, "senses");
    TRY(message_check(&d->request, err));
    if (words.size > TOPICS_MAX || senses.size > TOPICS_MAX)
        return fail(err, ERR_TOO_LARGE, "a request may name at most %d words and %d senses", TOPICS_MAX,
                    TOPICS_MAX);
    for (uint32_t i = 0; i < words.size; i++) {
        span typed;
        if (!object_span(&words.ptr[i], &typed) || tokenizer_normalise(d->words, typed, &spellings[i]) == 0)
            return fail(err, ERR_USAGE, "\"%.*s\" holds no word", SPAN_ARGS(typed));
        filters[i].word = buffer_span(&spellings[i]);
    }
    for (uint32_t i = 0; i < senses.size; i++) {
        span *id = &filters[words.size + i].sense;
        if (!object_span(&senses.ptr[i], id) || id->size == 0 || !memchr(id->data, '#', id->size))
            return fail(err, ERR_USAGE, "\"%.*s\" is not a sense's id, such as tie#812", SPAN_ARGS(*id));
    }
    *count = MAX(words.size + senses.size, 1);
    return OK;
}

static void put_page(desk *d, const event_page *page)
{
    message_start(&d->reply, "events", d->request.id);
    message_put_u64(&d->reply, "through", page->through);
    message_put_u64(&d->reply, "last", page->last);
    msgpack_packer packer = message_put_key(&d->reply, "events");
    msgpack_pack_array(&packer, page->count);
    for (size_t i = 0; i < page->count; i++) {
        msgpack_pack_array(&packer, 2);
        msgpack_pack_uint64(&packer, page->events[i].seq);
        pack_text(&packer, (span){page->text.data + page->events[i].at, page->events[i].size});
    }
}

static status answer_events(desk *d, error *err)
{
    if (!d->events)
        TRY(events_open(d->hub->config.dir, DATABASE_READ, &d->events, err));
    uint64_t after = message_u64(&d->request, "after");
    event_filter filters[2 * TOPICS_MAX] = {0};
    buffer spellings[TOPICS_MAX] = {0};
    event_page page = {0};
    size_t count;
    status st = read_filters(d, filters, spellings, &count, err);
    if (st == OK)
        st = event_page_read(d->events, after, filters, count, &page, err);
    if (st == OK)
        put_page(d, &page);
    event_page_free(&page);
    for (size_t i = 0; i < TOPICS_MAX; i++)
        buffer_free(&spellings[i]);
    return st;
}

static status parse_params(span text, json_object **out, error *err)
{
    *out = text.size ? record_parse(text) : json_object_new_object();
    return *out ? OK : fail(err, ERR_INVALID, "params is not a JSON object");
}

static status run_query(desk *d, json_object **result, error *err)
{
    span name = message_span(&d->request, "name"), text = message_span(&d->request, "params");
    TRY(message_check(&d->request, err));
    buffer_append(&d->scratch, name.data, name.size);
    if (query_writes(d->scratch.data))
        return fail(err, ERR_DENIED, "the query \"%s\" changes the folder, which a subscriber may not",
                    d->scratch.data);
    if (!d->queries)
        d->queries = query_open(d->hub->config.dir);
    json_object *params;
    status st = parse_params(text, &params, err);
    if (st == OK)
        st = query_run(d->queries, d->scratch.data, params, result, err);
    json_object_put(params);
    return st;
}

/* A query that fails may still have a result, so this writes its own errors. */
static status answer_query(desk *d, error *err)
{
    json_object *result = NULL;
    if (run_query(d, &result, err) == OK)
        message_start(&d->reply, "result", d->request.id);
    else
        message_start_error(&d->reply, d->request.id, err, false);
    if (result)
        message_put_text(&d->reply, "result", record_json(result));
    json_object_put(result);
    if (d->reply.size > MESSAGE_BYTES_MAX)
        return fail(err, ERR_TOO_LARGE, "the result is %zu bytes; the limit is %d", d->reply.size,
                    MESSAGE_BYTES_MAX);
    return OK;
}

/* An open snapshot outlives its file, so a slow download can finish. */
static status use_snapshot(desk *d, uint64_t number, snapshot **out, error *err)
{
    size_t at = 0;
    while (at < SNAPSHOTS_OPEN &&
           !(d->snapshots[at] && snapshot_get_info(d->snapshots[at])->number == number))
        at++;
    if (at < SNAPSHOTS_OPEN) {
        *out = d->snapshots[at];
    } else {
        char *path = series_path(&snapshot_series, d->hub->config.dir, number);
        status st = snapshot_open_file(path, out, err);
        free(path);
        if (st != OK)
            return st == ERR_NOT_FOUND
                       ? fail(err, ERR_NOT_FOUND, "the engine does not hold snapshot %" PRIu64, number)
                       : st;
        snapshot_close(d->snapshots[--at]);
    }
    for (; at > 0; at--)
        d->snapshots[at] = d->snapshots[at - 1];
    d->snapshots[0] = *out;
    return OK;
}

static status answer_snapshot(desk *d, error *err)
{
    uint64_t number = message_u64(&d->request, "number"), offset = message_u64(&d->request, "offset");
    uint64_t base_number = message_u64(&d->request, "base"),
             base_checksum = message_u64(&d->request, "base_checksum");
    TRY(message_check(&d->request, err));
    snapshot *wanted, *base = NULL;
    TRY(use_snapshot(d, number ? number : snapshot_current(d->hub->config.dir), &wanted, err));
    span file = snapshot_bytes(wanted);
    if (offset > file.size)
        return fail(err, ERR_INVALID, "the offset is %" PRIu64 "; the snapshot has %zu bytes", offset,
                    file.size);
    if (base_number && use_snapshot(d, base_number, &base, NULL) == OK &&
        snapshot_checksum(base) != base_checksum)
        base = NULL;
    uint64_t end = delta_make(file, base ? snapshot_bytes(base) : (span){0}, offset, &d->scratch);
    snapshot_release_memory(wanted);
    if (base)
        snapshot_release_memory(base);
    message_start(&d->reply, "chunk", d->request.id);
    message_put_u64(&d->reply, "number", snapshot_get_info(wanted)->number);
    message_put_u64(&d->reply, "size", file.size);
    message_put_u64(&d->reply, "end", end);
    message_put_bytes(&d->reply, "steps", buffer_span(&d->scratch));
    return OK;
}

static status answer(desk *d, span bytes, error *err)
{
    buffer_truncate(&d->scratch, 0);
    TRY(message_parse(bytes, &d->request, err));
    if (message_is(&d->request, "events"))
        return answer_events(d, err);
    return message_is(&d->request, "query") ? answer_query(d, err) : answer_snapshot(d, err);
}

void *desk_run(void *argument)
{
    desk *d = argument;
    /* When cores are short, subscribers wait and ingest does not. */
    setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, 0) + NICENESS);
    zmq_msg_t frame;
    zmq_msg_init(&frame);
    zmq_pollitem_t items[] = {{.socket = d->socket}, {.fd = d->hub->desk_bell}};
    for (peer from; !d->hub->finished;) {
        socket_wait(items, COUNT_OF(items), IDLE_S);
        if (!socket_receive_from(d->socket, &from, &frame)) {
            close_files(d);
            continue;
        }
        error why;
        if (answer(d, frame_span(&frame), &why) != OK)
            message_start_error(&d->reply, d->request.id, &why, why.code == ERR_IO);
        message_free(&d->request);
        /* The front counts on a reply, and its queue is full only for a moment. */
        while (!socket_send_to(d->socket, &from, buffer_span(&d->reply)) && !d->hub->finished)
            socket_wait(&items[1], 1, 0.001);
    }
    zmq_msg_close(&frame);
    return NULL;
}
