/* The public library: plain strings and prefixed names around src/serve/client and src/serve/query. */
#include "sensewire/sensewire.h"

#include "base/memory.h"
#include "base/record.h"
#include "serve/client/producer.h"
#include "serve/client/subscriber.h"
#include "serve/query/query.h"

#include <math.h>
#include <stdio.h>

#define TIMEOUT_DEFAULT_S 30.0

_Static_assert((int)SENSEWIRE_CONFLICT == (int)ERR_CONFLICT, "both use the numbers of the wire");

/* Copies of the caller's strings, which the clients only borrow. */
typedef struct {
    char **items;
    size_t count, capacity;
} strings;

struct sensewire_producer {
    strings kept;
    producer *inner;
};

struct sensewire_subscriber {
    strings kept, words, senses;
    subscriber *inner;
    buffer event;
};

struct sensewire_model {
    query *inner;
};

static const char *keep(strings *s, const char *text)
{
    if (!text)
        return NULL;
    RESERVE(s->items, s->capacity, s->count + 1);
    return s->items[s->count++] = memory_printf("%s", text);
}

static const char *const *keep_list(strings *s, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        keep(s, texts[i] ? texts[i] : "");
    return (const char *const *)s->items;
}

static void release(strings *s)
{
    for (size_t i = 0; i < s->count; i++)
        free(s->items[i]);
    free(s->items);
}

static sensewire_status report(status st, const error *why, sensewire_error *out)
{
    if (st != OK && out) {
        out->code = (sensewire_status)st;
        snprintf(out->message, sizeof out->message, "%s", why->message);
    }
    return (sensewire_status)st;
}

static status keep_address(strings *s, const sensewire_address *given, address *out, error *err)
{
    if (!given->dir == !given->endpoint)
        return fail(err, ERR_USAGE, "an address needs either a dir or an endpoint");
    out->dir = keep(s, given->dir);
    out->endpoint = keep(s, given->endpoint);
    out->key_path = keep(s, given->key_path);
    out->server_key_path = keep(s, given->server_key_path);
    out->timeout_s = isinf(given->timeout_s) ? 0
                     : given->timeout_s > 0  ? given->timeout_s
                                             : TIMEOUT_DEFAULT_S;
    return OK;
}

const char *sensewire_version(void)
{
    return SENSEWIRE_VERSION;
}

sensewire_status sensewire_producer_new(const sensewire_address *engine, sensewire_producer **out,
                                        sensewire_error *err)
{
    sensewire_producer *p = NEW(sensewire_producer, 1);
    address to = {0};
    error why;
    status st = keep_address(&p->kept, engine, &to, &why);
    if (st == OK)
        st = producer_new(&to, &p->inner, &why);
    if (st != OK)
        sensewire_producer_free(p);
    *out = st == OK ? p : NULL;
    return report(st, &why, err);
}

void sensewire_producer_free(sensewire_producer *p)
{
    if (!p)
        return;
    producer_free(p->inner);
    release(&p->kept);
    free(p);
}

sensewire_status sensewire_producer_add(sensewire_producer *p, const sensewire_document *doc,
                                        sensewire_error *err)
{
    document inner = {.id = span_of(doc->id),
                      .source = span_of(doc->source),
                      .url = span_of(doc->url),
                      .title = span_of(doc->title),
                      .text = span_of(doc->text),
                      .time_s = doc->time_s ? doc->time_s : TIME_NONE};
    error why;
    status st = document_check(&inner, &why);
    if (st == OK)
        st = producer_add(p->inner, &inner, &why);
    else
        producer_count_rejected(p->inner);
    return report(st, &why, err);
}

sensewire_status sensewire_producer_wait(sensewire_producer *p, sensewire_error *err)
{
    error why;
    return report(producer_wait(p->inner, &why), &why, err);
}

sensewire_status sensewire_producer_flush(sensewire_producer *p, sensewire_error *err)
{
    uint64_t snapshot_number;
    error why;
    return report(producer_flush(p->inner, &snapshot_number, &why), &why, err);
}

sensewire_status sensewire_subscriber_new(const sensewire_address *engine,
                                          const sensewire_subscription *wanted, sensewire_subscriber **out,
                                          sensewire_error *err)
{
    sensewire_subscriber *s = NEW(sensewire_subscriber, 1);
    subscription kept = {0};
    if (wanted)
        kept = (subscription){.from = wanted->from,
                              .words = keep_list(&s->words, wanted->words, wanted->word_count),
                              .senses = keep_list(&s->senses, wanted->senses, wanted->sense_count),
                              .word_count = wanted->word_count,
                              .sense_count = wanted->sense_count};
    address to = {0};
    error why;
    status st = keep_address(&s->kept, engine, &to, &why);
    if (st == OK)
        st = subscriber_new(&to, &kept, &s->inner, &why);
    if (st != OK)
        sensewire_subscriber_free(s);
    *out = st == OK ? s : NULL;
    return report(st, &why, err);
}

void sensewire_subscriber_free(sensewire_subscriber *s)
{
    if (!s)
        return;
    subscriber_free(s->inner);
    release(&s->kept);
    release(&s->words);
    release(&s->senses);
    buffer_free(&s->event);
    free(s);
}

sensewire_status sensewire_subscriber_next(sensewire_subscriber *s, double wait_s, sensewire_update *out,
                                           sensewire_error *err)
{
    update next;
    error why;
    status st = subscriber_next(s->inner, wait_s, &next, &why);
    *out = (sensewire_update){.seq = next.seq};
    if (next.kind == UPDATE_EVENT) {
        buffer_truncate(&s->event, 0);
        buffer_append(&s->event, next.event.data, next.event.size);
        out->kind = SENSEWIRE_EVENT;
        out->event = s->event.data;
    } else if (next.kind == UPDATE_SNAPSHOT) {
        out->kind = SENSEWIRE_SNAPSHOT;
        out->snapshot = next.snapshot.number;
    }
    return report(st, &why, err);
}

/* Asks the folder, or else the engine. */
static sensewire_status ask(query *folder, subscriber *engine, const char *name, const char *params,
                            char **answer, sensewire_error *err)
{
    json_object *given = record_parse(span_of(params ? params : "{}")), *result = NULL;
    error why;
    status st = !given   ? fail(&why, ERR_USAGE, "params is not a JSON object")
                : folder ? query_run(folder, name, given, &result, &why)
                         : subscriber_query(engine, name, given, &result, &why);
    *answer = st == OK ? memory_printf("%s", record_json(result).data) : NULL;
    json_object_put(result);
    json_object_put(given);
    return report(st, &why, err);
}

sensewire_status sensewire_subscriber_query(sensewire_subscriber *s, const char *name, const char *params,
                                            char **answer, sensewire_error *err)
{
    return ask(NULL, s->inner, name, params, answer, err);
}

sensewire_model *sensewire_model_new(const char *dir)
{
    sensewire_model *m = NEW(sensewire_model, 1);
    m->inner = query_open(dir);
    return m;
}

void sensewire_model_free(sensewire_model *m)
{
    if (m)
        query_close(m->inner);
    free(m);
}

sensewire_status sensewire_model_query(sensewire_model *m, const char *name, const char *params,
                                       char **answer, sensewire_error *err)
{
    return ask(m->inner, NULL, name, params, answer, err);
}
