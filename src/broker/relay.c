#include "broker/relay.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/record.h"
#include "base/thread.h"
#include "broker/consumer.h"
#include "store/events.h"
#include "store/place.h"

#include <poll.h>

#define ALERTS_EVERY_S 0.5
enum { IDLE_MS = 100, ALERTS_AT_ONCE = 100 };

struct relay {
    broker *broker;
    consumer *news;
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

static status publish_alert(relay *r, json_object *alert, error *err)
{
    TRY(broker_publish(r->broker, BROKER_ALERTS, id_of(alert), record_json(alert), err));
    r->last_alert = (uint64_t)record_integer(alert, "seq");
    return place_save(r->place_path, r->last_alert, err);
}

static status list_new_alerts(relay *r, events *store, json_object **list, error *err)
{
    uint64_t last_seq;
    TRY(events_last(store, &last_seq, err));
    if (r->last_alert > last_seq) /* The store was lost, and is numbered afresh. */
        r->last_alert = 0;
    event_filter next = {.after = r->last_alert, .kind = span_of("alert"), .limit = ALERTS_AT_ONCE};
    return events_list(store, &next, list, err);
}

/* The store is opened each time, since the engine replaces it when it recovers. */
static status publish_alerts(relay *r, error *err)
{
    r->next_alerts_s = clock_steady_s() + ALERTS_EVERY_S;
    events *store;
    status st = events_open(r->dir, DATABASE_READ, &store, err);
    if (st != OK)
        return st == ERR_NOT_FOUND ? OK : st;
    json_object *list = NULL;
    st = list_new_alerts(r, store, &list, err);
    events_close(store);
    for (size_t i = 0; st == OK && i < json_object_array_length(list); i++)
        st = publish_alert(r, json_object_array_get_idx(list, i), err);
    json_object_put(list);
    return st;
}

static void *run(void *context)
{
    relay *r = context;
    while (!r->stopping) {
        error why;
        bool idle;
        status st = consumer_step(r->news, &idle, &why);
        if (st == OK && clock_steady_s() >= r->next_alerts_s && (st = publish_alerts(r, &why)) == OK)
            broker_recover(r->broker);
        if (st != OK && !r->stopping)
            broker_back_off(r->broker, &why);
        else if (st == OK && idle)
            poll(NULL, 0, IDLE_MS);
    }
    return NULL;
}

static status launch(relay *r, const broker_config *config, error *err)
{
    TRY(broker_new(config, &r->broker, err));
    TRY(consumer_new(r->broker, config, &r->engine, &r->news, err));
    place_load(r->place_path, &r->last_alert, NULL);
    return thread_start(&r->thread, "relay", run, r, err);
}

status relay_start(const broker_config *config, const address *to, const char *dir, relay **out, error *err)
{
    relay *r = NEW(relay, 1);
    r->engine = *to;
    r->engine.stop = &r->stopping;
    r->engine.timeout_s = 0;
    r->dir = dir;
    r->place_path = memory_printf("%s/" RELAY_PLACE_FILE, dir);
    status st = launch(r, config, err);
    if (st != OK)
        relay_stop(r);
    *out = st == OK ? r : NULL;
    return st;
}

void relay_stop(relay *r)
{
    if (!r)
        return;
    r->stopping = true;
    thread_join(&r->thread);
    consumer_free(r->news);
    broker_free(r->broker);
    free(r->place_path);
    free(r);
}
