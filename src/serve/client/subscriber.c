/* A notice only says how far the engine has got. Events are then fetched by number, so a notice that is lost
 * costs nothing but a moment. */
#include "serve/client/subscriber.h"

#include "base/clock.h"
#include "base/codec.h"
#include "base/memory.h"
#include "base/record.h"
#include "serve/client/replica.h"

#include <inttypes.h>

#define SILENCE_S 3.0 /* Notices come every second. After this, the subscriber asks instead. */

struct subscriber {
    channel *channel;
    subscription wanted;
    bool has_met, is_unverified; /* The latter until a new run has confirmed that it has the events passed. */
    double heard_s;
    uint64_t run, passed, last_event, told_snapshot;
    uint64_t passed_run; /* The run that confirmed `passed`. */
    snapshot_news newest;
    buffer request;

    /* Events that were fetched and not yet given out: a u64 seq and a span for each. */
    buffer page;
    source unread;
    uint64_t page_through;
    bool page_is_reset;
};

status subscriber_new(const address *to, const subscription *wanted, subscriber **out, error *err)
{
    subscriber *s = NEW(subscriber, 1);
    if (wanted)
        s->wanted = *wanted;
    s->passed_run = s->wanted.run;
    status st = channel_open(to, &s->channel, err);
    if (st != OK)
        subscriber_free(s);
    *out = st == OK ? s : NULL;
    return st;
}

void subscriber_free(subscriber *s)
{
    if (!s)
        return;
    channel_close(s->channel);
    buffer_free(&s->request);
    buffer_free(&s->page);
    free(s);
}

static status ask(subscriber *s, const char *reply_type, message **reply, error *err)
{
    channel_restart_timeout(s->channel);
    return channel_ask(s->channel, buffer_span(&s->request), reply_type, reply, err);
}

static void take_notice(subscriber *s, message *notice)
{
    s->heard_s = clock_steady_s();
    s->last_event = message_u64(notice, "event");
    /* An engine on a restored folder counts its snapshots from further back. */
    if (message_u64(notice, "run") != s->run && message_u64(notice, "snapshot") < s->newest.number)
        s->newest.number = s->told_snapshot = 0;
    s->run = message_u64(notice, "run");
    s->is_unverified = s->run != s->passed_run;
    if (message_u64(notice, "snapshot") > s->newest.number)
        s->newest = (snapshot_news){.number = message_u64(notice, "snapshot"),
                                    .documents = message_u64(notice, "documents"),
                                    .vocabulary = message_u64(notice, "vocabulary"),
                                    .atoms = message_u64(notice, "atoms"),
                                    .time_s = message_time(notice, "time"),
                                    .published_s = message_time(notice, "published")};
}

static status ask_for_news(subscriber *s, error *err)
{
    message *notice;
    TRY(channel_listen(s->channel, err));
    message_start(&s->request, "news", 0);
    TRY(ask(s, "notice", &notice, err));
    take_notice(s, notice);
    if (!s->has_met)
        s->page_through = s->passed = s->wanted.from ? s->wanted.from - 1 : s->last_event;
    if (!s->has_met && !s->wanted.from) {
        s->passed_run = s->run;
        s->is_unverified = s->wanted.sense_count > 0; /* Asking for their events is what follows senses. */
    }
    s->has_met = true;
    return OK;
}

static void put_texts(buffer *request, const char *key, const char *const *texts, size_t count)
{
    msgpack_packer packer = message_put_key(request, key);
    msgpack_pack_array(&packer, count);
    for (size_t i = 0; i < count; i++)
        pack_text(&packer, span_of(texts[i]));
}

/* Makes the page one event, which tells of the change. */
static void go_back(subscriber *s, uint64_t shared)
{
    json_object *event = json_object_new_object();
    char *summary = memory_printf("The history has changed, as after a restore. Events after %" PRIu64
                                  " may differ from those that you had, and follow afresh.",
                                  shared);
    record_set_integer(event, "seq", (int64_t)shared);
    record_set_time(event, "time", time(NULL));
    record_set_text(event, "kind", span_of("reset"));
    record_add_list(event, "words");
    record_add_list(event, "senses");
    record_set_text(event, "summary", span_of(summary));
    sink out = sink_to_buffer(&s->page);
    put_u64(&out, shared);
    put_span(&out, record_json(event));
    json_object_put(event);
    free(summary);
    s->page_through = shared;
}

static status fetch_page(subscriber *s, error *err)
{
    message *reply;
    message_start(&s->request, "events", 0);
    message_put_u64(&s->request, "after", s->passed);
    message_put_u64(&s->request, "run", s->passed_run);
    put_texts(&s->request, "words", s->wanted.words, s->wanted.word_count);
    put_texts(&s->request, "senses", s->wanted.senses, s->wanted.sense_count);
    TRY(ask(s, "events", &reply, err));

    buffer_truncate(&s->page, 0);
    sink out = sink_to_buffer(&s->page);
    msgpack_object_array events = message_array(reply, "events");
    for (const msgpack_object *e = events.ptr; events.size--; e++) {
        span json;
        if (e->type != MSGPACK_OBJECT_ARRAY || e->via.array.size != 2 ||
            e->via.array.ptr[0].type != MSGPACK_OBJECT_POSITIVE_INTEGER ||
            !object_span(&e->via.array.ptr[1], &json))
            return fail(err, ERR_INVALID, "the engine sent an event that is not a number and a text");
        put_u64(&out, e->via.array.ptr[0].via.u64);
        put_span(&out, json);
    }
    s->page_through = message_u64(reply, "through");
    uint64_t run = message_u64(reply, "run"), shared = message_u64(reply, "shared");
    s->is_unverified = s->page_is_reset = run && shared < s->passed;
    if (s->page_is_reset)
        go_back(s, shared);
    else
        s->passed_run = run;
    s->unread = source_of(buffer_span(&s->page));
    s->last_event = message_u64(reply, "last");
    return OK;
}

static bool needs_page(const subscriber *s)
{
    return s->passed < s->last_event || s->is_unverified;
}

/* Gives what is in hand: first the events, then the snapshot that came with them. */
static bool give_update(subscriber *s, update *out)
{
    if (s->unread.left_bytes) {
        s->passed = get_u64(&s->unread);
        *out =
            (update){UPDATE_EVENT, s->passed, s->passed_run, s->page_is_reset, .event = get_span(&s->unread)};
        return true;
    }
    s->passed = MAX(s->passed, s->page_through);
    *out = (update){.seq = s->passed, .run = s->passed_run};
    if (needs_page(s) || s->newest.number == s->told_snapshot)
        return false;
    out->kind = UPDATE_SNAPSHOT;
    out->snapshot = s->newest;
    out->snapshot.skipped = s->told_snapshot ? s->newest.number - s->told_snapshot - 1 : 0;
    s->told_snapshot = s->newest.number;
    return true;
}

/* Sets *heard if there is news. */
static status listen_until(subscriber *s, double until_s, bool *heard, error *err)
{
    message *notice;
    TRY(channel_wait_notice(s->channel, MIN(until_s, s->heard_s + SILENCE_S) - clock_steady_s(), &notice,
                            err));
    if (notice)
        take_notice(s, notice);
    *heard = notice || clock_steady_s() >= s->heard_s + SILENCE_S;
    return *heard && !notice ? ask_for_news(s, err) : OK;
}

status subscriber_next(subscriber *s, double wait_s, update *out, error *err)
{
    double until_s = clock_steady_s() + wait_s;
    *out = (update){0};
    if (!s->has_met)
        TRY(ask_for_news(s, err));
    for (bool heard = true; !give_update(s, out) && heard;)
        TRY(needs_page(s) ? fetch_page(s, err) : listen_until(s, until_s, &heard, err));
    return OK;
}

static status ask_for_json(subscriber *s, json_object **result, error *err)
{
    message *reply;
    *result = NULL;
    TRY(ask(s, "result", &reply, err));
    span text = message_span(reply, "result");
    json_tokener *parser = json_tokener_new();
    *result = json_tokener_parse_ex(parser, text.size ? text.data : "", (int)text.size);
    json_tokener_free(parser);
    if (json_object_is_type(*result, json_type_object))
        return OK;
    json_object_put(*result);
    *result = NULL;
    return fail(err, ERR_INVALID, "the engine's result is not a JSON object");
}

status subscriber_query(subscriber *s, const char *name, json_object *params, json_object **result,
                        error *err)
{
    message_start(&s->request, "query", 0);
    message_put_text(&s->request, "name", span_of(name));
    if (params)
        message_put_text(&s->request, "params", record_json(params));
    return ask_for_json(s, result, err);
}

status subscriber_status(subscriber *s, json_object **result, error *err)
{
    message_start(&s->request, "status", 0);
    return ask_for_json(s, result, err);
}

status subscriber_download(subscriber *s, const char *path, uint64_t *number, uint64_t *received_bytes,
                           error *err)
{
    return replica_update(s->channel, path, number, received_bytes, err);
}
