#include "engine/network/store_reader.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/record.h"
#include "engine/network/event_page.h"
#include "input/text/tokenizer.h"
#include "serve/query/query.h"
#include "serve/wire/delta.h"

#include <inttypes.h>

enum { SNAPSHOTS_OPEN = 4, FOLLOWED_KEPT = 1024 };

struct store_reader {
    shared_state *shared;
    tokenizer *words;
    events *events;
    snapshot *snapshots[SNAPSHOTS_OPEN]; /* The last used comes first. */
    buffer scratch;
    uint64_t followed[FOLLOWED_KEPT]; /* The hashes of senses that are known to be followed. */
};

store_reader *store_reader_new(shared_state *shared)
{
    store_reader *r = NEW(store_reader, 1);
    *r = (store_reader){.shared = shared, .words = tokenizer_new()};
    return r;
}

void store_reader_free(store_reader *r)
{
    events_close(r->events);
    for (size_t i = 0; i < SNAPSHOTS_OPEN; i++)
        snapshot_close(r->snapshots[i]);
    buffer_free(&r->scratch);
    tokenizer_free(r->words);
    free(r);
}

/* Subscribing to a sense pins it in the inventory. If that cannot be written, events still flow, and the next
 * request tries again. */
static status follow_sense(store_reader *r, span id, error *err)
{
    uint64_t hash = hash_bytes(id), *known = &r->followed[hash % FOLLOWED_KEPT];
    if (*known == hash)
        return OK;
    query *q = query_open(r->shared->config.dir);
    json_object *given = json_object_new_object(), *result;
    record_set_text(given, "sense", id);
    status st = query_run(q, "follow", given, &result, err);
    json_object_put(result);
    json_object_put(given);
    query_close(q);
    *known = st == OK ? hash : *known;
    return st == ERR_IO ? OK : st;
}

/* The filters borrow from the request, and from `spellings`. */
static status read_filters(store_reader *r, message *request, event_filter *filters, buffer *spellings,
                           size_t *count, error *err)
{
    msgpack_object_array words = message_array(request, "words"), senses = message_array(request, "senses");
    TRY(message_check(request, err));
    if (words.size > TOPICS_MAX || senses.size > TOPICS_MAX)
        return fail(err, ERR_TOO_LARGE, "a request may name at most %d words and %d senses", TOPICS_MAX,
                    TOPICS_MAX);
    for (uint32_t i = 0; i < words.size; i++) {
        span typed;
        if (!object_span(&words.ptr[i], &typed) || tokenizer_normalise(r->words, typed, &spellings[i]) == 0)
            return fail(err, ERR_USAGE, "\"%.*s\" holds no word", SPAN_ARGS(typed));
        filters[i].word = buffer_span(&spellings[i]);
    }
    for (uint32_t i = 0; i < senses.size; i++) {
        span *id = &filters[words.size + i].sense;
        if (!object_span(&senses.ptr[i], id) || id->size == 0 || !memchr(id->data, '#', id->size))
            return fail(err, ERR_USAGE, "\"%.*s\" is not a sense's id, such as tie#n812", SPAN_ARGS(*id));
        TRY(follow_sense(r, *id, err));
    }
    *count = MAX(words.size + senses.size, 1);
    return OK;
}

static void put_page(buffer *reply, const event_page *page)
{
    message_put_u64(reply, "through", page->through);
    message_put_u64(reply, "last", page->last);
    msgpack_packer packer = message_put_key(reply, "events");
    msgpack_pack_array(&packer, page->count);
    for (size_t i = 0; i < page->count; i++) {
        msgpack_pack_array(&packer, 2);
        msgpack_pack_uint64(&packer, page->events[i].seq);
        pack_text(&packer, (span){page->text.data + page->events[i].at, page->events[i].size});
    }
}

static status answer_events(store_reader *r, message *request, buffer *reply, error *err)
{
    if (!r->events)
        TRY(events_open(r->shared->config.dir, DATABASE_READ, &r->events, err));
    uint64_t after = message_u64(request, "after"), run = message_u64(request, "run");
    event_filter filters[2 * TOPICS_MAX] = {0};
    buffer spellings[TOPICS_MAX] = {0};
    event_page page = {0};
    size_t count;
    status st = read_filters(r, request, filters, spellings, &count, err);
    if (st == OK)
        st = event_page_read(r->events, after, filters, count, &page, err);
    if (st == OK) {
        uint64_t shared = run_log_shared(&r->shared->runs, run, after, page.last);
        page.count = shared < after ? 0 : page.count;
        message_start(reply, "events", request->id);
        message_put_u64(reply, "run", run_log_current(&r->shared->runs));
        message_put_u64(reply, "shared", shared);
        put_page(reply, &page);
    }
    event_page_free(&page);
    for (size_t i = 0; i < TOPICS_MAX; i++)
        buffer_free(&spellings[i]);
    return st;
}

/* An open snapshot outlives its file, so a slow download can finish. */
static status use_snapshot(store_reader *r, uint64_t number, snapshot **out, error *err)
{
    size_t at = 0;
    while (at < SNAPSHOTS_OPEN &&
           !(r->snapshots[at] && snapshot_get_info(r->snapshots[at])->number == number))
        at++;
    if (at < SNAPSHOTS_OPEN) {
        *out = r->snapshots[at];
    } else {
        char *path = series_path(&snapshot_series, r->shared->config.dir, number);
        status st = snapshot_open_file(path, out, err);
        free(path);
        if (st != OK)
            return st == ERR_NOT_FOUND
                       ? fail(err, ERR_NOT_FOUND, "the engine does not hold snapshot %" PRIu64, number)
                       : st;
        snapshot_close(r->snapshots[--at]);
    }
    for (; at > 0; at--)
        r->snapshots[at] = r->snapshots[at - 1];
    r->snapshots[0] = *out;
    return OK;
}

static status answer_snapshot(store_reader *r, message *request, buffer *reply, error *err)
{
    uint64_t number = message_u64(request, "number"), offset = message_u64(request, "offset");
    uint64_t base_number = message_u64(request, "base"),
             base_checksum = message_u64(request, "base_checksum");
    TRY(message_check(request, err));
    snapshot *wanted, *base = NULL;
    TRY(use_snapshot(r, number ? number : snapshot_current(r->shared->config.dir), &wanted, err));
    span file = snapshot_bytes(wanted);
    if (offset > file.size)
        return fail(err, ERR_INVALID, "the offset is %" PRIu64 "; the snapshot has %zu bytes", offset,
                    file.size);
    if (base_number && use_snapshot(r, base_number, &base, NULL) == OK &&
        snapshot_checksum(base) != base_checksum)
        base = NULL;
    uint64_t end = delta_make(file, base ? snapshot_bytes(base) : (span){0}, offset, &r->scratch);
    snapshot_release_memory(wanted);
    if (base)
        snapshot_release_memory(base);
    message_start(reply, "chunk", request->id);
    message_put_u64(reply, "number", snapshot_get_info(wanted)->number);
    message_put_u64(reply, "size", file.size);
    message_put_u64(reply, "end", end);
    message_put_bytes(reply, "steps", buffer_span(&r->scratch));
    return OK;
}

status store_reader_answer(store_reader *r, message *request, buffer *reply, error *err)
{
    buffer_truncate(&r->scratch, 0);
    return (message_is(request, "events") ? answer_events : answer_snapshot)(r, request, reply, err);
}
