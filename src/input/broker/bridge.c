#include "input/broker/bridge.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/record.h"
#include "base/thread.h"
#include "input/broker/nats_consumer.h"
#include "keep/store/cursor.h"
#include "keep/store/events.h"

#include <poll.h>

#define ALERTS_EVERY_S 0.5
enum { IDLE_MS = 100, ALERTS_AT_ONCE = 100 };

struct bridge {
    broker *broker;
    nats_consumer *news;
    address engine;
    atomic_bool stopping;
    named_thread thread;

    const char *dir;
    char *place_path;
    uint64_t last_alert; /* If the file is lost, all are published again, and the stream drops them. */
    double next_alerts_s;
};

/* Two engines that raise the same alert give it the same id, even if their watchlists number it apart. */
static uint64_t id_of(json_object *alert)
{
    static const char *const fields[] = {"time", "cause", "words"};
    uint64_t id = 0;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        id = hash_pair(id, hash_bytes(record_value_text(json_object_object_get(alert, fields[i]))));
    return id;
}

/* Keeps what names the alert, so that the rest can be asked of the engine. */
static void abridge(json_object *alert)
{
    for (struct json_object_iterator at = json_object_iter_begin(alert), end = json_object_iter_end(alert);
         !json_object_iter_equal(&at, &end);) {
        const char *name = json_object_iter_peek_name(&at);
        json_type type = json_object_get_type(json_object_iter_peek_value(&at));
        json_object_iter_next(&at);
        if ((type == json_type_array || type == json_type_object) && strcmp(name, "words") != 0)
            json_object_object_del(alert, name);
    }
    record_set_flag(alert, "abridged", true);
}

static status publish_alert(bridge *b, json_object *alert, error *err)
{
    size_t room_bytes;
    TRY(broker_room(b->broker, BROKER_ALERTS, &room_bytes, err));
    if (record_json(alert).size > room_bytes)
        abridge(alert);
    TRY(broker_publish(b->broker, BROKER_ALERTS, id_of(alert), record_json(alert), err));
    b->last_alert = (uint64_t)record_integer(alert, "seq");
    return cursor_save(b->place_path, b->last_alert, err);
}

static status list_new_alerts(bridge *b, events *store, json_object **list, error *err)
{
    uint64_t last_seq;
    TRY(events_last(store, &last_seq, err));
    if (b->last_alert > last_seq) /* The store was lost, and is numbered afresh. */
        b->last_alert = 0;
    event_filter next = {.after = b->last_alert, .kind = span_of("alert"), .limit = ALERTS_AT_ONCE};
    return events_list(store, &next, list, err);
}

/* The store is opened each time, since the engine replaces it when it recovers. */
static status publish_alerts(bridge *b, error *err)
{
    b->next_alerts_s = clock_steady_s() + ALERTS_EVERY_S;
    events *store;
    status st = events_open(b->dir, DATABASE_READ, &store, err);
    if (st != OK)
        return st == ERR_NOT_FOUND ? OK : st;
    json_object *list = NULL;
    st = list_new_alerts(b, store, &list, err);
    events_close(store);
    for (size_t i = 0; st == OK && i < json_object_array_length(list); i++)
        st = publish_alert(b, json_object_array_get_idx(list, i), err);
    json_object_put(list);
    return st;
}

static void *run(void *context)
{
    bridge *b = context;
    while (!b->stopping) {
        error why;
        bool idle;
        status st = nats_consumer_step(b->news, &idle, &why);
        if (st == OK && clock_steady_s() >= b->next_alerts_s && (st = publish_alerts(b, &why)) == OK)
            broker_recover(b->broker, "bridge");
        if (st != OK && !b->stopping)
            broker_back_off(b->broker, "bridge", &why);
        else if (st == OK && idle)
            poll(NULL, 0, IDLE_MS);
    }
    return NULL;
}

static status launch(bridge *b, const broker_config *config, error *err)
{
    TRY(broker_new(config, &b->broker, err));
    TRY(nats_consumer_new(b->broker, config, &b->engine, &b->news, err));
    cursor_load(b->place_path, &b->last_alert, NULL);
    return thread_start(&b->thread, "bridge", run, b, err);
}

status bridge_start(const broker_config *config, const address *to, const char *dir, bridge **out, error *err)
{
    bridge *b = NEW(bridge, 1);
    b->engine = *to;
    b->engine.stop = &b->stopping;
    b->engine.timeout_s = 0;
    b->dir = dir;
    b->place_path = memory_printf("%s/" BRIDGE_CURSOR_FILE, dir);
    status st = launch(b, config, err);
    if (st != OK)
        bridge_stop(b);
    *out = st == OK ? b : NULL;
    return st;
}

void bridge_stop(bridge *b)
{
    if (!b)
        return;
    b->stopping = true;
    thread_join(&b->thread);
    nats_consumer_free(b->news);
    broker_free(b->broker);
    free(b->place_path);
    free(b);
}
