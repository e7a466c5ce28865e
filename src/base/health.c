#include "base/health.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/record.h"
#include "base/utf8.h"

#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

#define LOG_GAP_S 60.0
enum { MESSAGE_BYTES = 640 };

typedef struct {
    health_part part;
    uint64_t key;
    char message[MESSAGE_BYTES];
    int64_t since_s;
    double logged_s, ends_s; /* By the steady clock. A lasting fault ends at infinity. */
} trouble;

struct health_registry {
    health_log *log;
    pthread_mutex_t lock;
    trouble *troubles; /* Oldest first. Keys come from the code and the user's settings, which bounds them. */
    size_t count, capacity;
    uint64_t faults[HEALTH_PART_COUNT];
    json_object *counters;
};

const char *health_part_name(health_part part)
{
    static const char *const names[HEALTH_PART_COUNT] = {"journal", "learner", "storage", "memory", "input",
                                                         "access",  "broker",  "feeds",   "webhook"};
    return names[part];
}

health_registry *health_new(health_log *log)
{
    health_registry *h = NEW(health_registry, 1);
    h->log = log;
    h->counters = json_object_new_object();
    pthread_mutex_init(&h->lock, NULL);
    return h;
}

void health_free(health_registry *h)
{
    if (!h)
        return;
    pthread_mutex_destroy(&h->lock);
    free(h->troubles);
    json_object_put(h->counters);
    free(h);
}

/* Takes the lock, and drops what has ended. */
static void enter(health_registry *h)
{
    pthread_mutex_lock(&h->lock);
    double now_s = clock_steady_s();
    size_t kept = 0;
    for (size_t i = 0; i < h->count; i++)
        if (h->troubles[i].ends_s > now_s)
            h->troubles[kept++] = h->troubles[i];
    h->count = kept;
}

static trouble *find(health_registry *h, health_part part, const char *key)
{
    uint64_t hash = hash_bytes(span_of(key));
    for (size_t i = 0; i < h->count; i++)
        if (h->troubles[i].part == part && h->troubles[i].key == hash)
            return &h->troubles[i];
    return NULL;
}

__attribute__((format(printf, 5, 0))) static void report(health_registry *h, health_part part,
                                                         const char *key, double lasts_s, const char *format,
                                                         va_list values)
{
    if (!h)
        return;
    char message[MESSAGE_BYTES];
    vsnprintf(message, sizeof message, format, values);
    for (span valid = span_of(message); !utf8_is_valid(valid);)
        message[--valid.size] = '\0';

    double now_s = clock_steady_s();
    enter(h);
    trouble *t = find(h, part, key);
    bool is_another = !t || isfinite(lasts_s);
    if (!t) {
        RESERVE(h->troubles, h->capacity, h->count + 1);
        t = &h->troubles[h->count++];
        *t = (trouble){part, hash_bytes(span_of(key)), .since_s = time(NULL), .logged_s = -INFINITY};
    }
    memcpy(t->message, message, sizeof message);
    t->ends_s = now_s + lasts_s;
    h->faults[part] += is_another;
    bool to_log = is_another && now_s >= t->logged_s + LOG_GAP_S;
    if (to_log)
        t->logged_s = now_s;
    pthread_mutex_unlock(&h->lock);
    if (to_log && h->log) /* Without the lock, as a log that nobody reads may block. */
        h->log("%s", message);
}

void health_raise(health_registry *h, health_part part, const char *key, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    report(h, part, key, INFINITY, format, values);
    va_end(values);
}

void health_incident(health_registry *h, health_part part, const char *key, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    report(h, part, key, HEALTH_INCIDENT_S, format, values);
    va_end(values);
}

void health_clear(health_registry *h, health_part part, const char *key)
{
    if (!h)
        return;
    char message[MESSAGE_BYTES] = "";
    enter(h);
    trouble *t = find(h, part, key);
    if (t) {
        memcpy(message, t->message, sizeof message);
        t->ends_s = -INFINITY;
    }
    pthread_mutex_unlock(&h->lock);
    if (message[0] && h->log)
        h->log("resolved: %s", message);
}

void health_set_counter(health_registry *h, const char *name, uint64_t value)
{
    if (!h)
        return;
    enter(h);
    record_set_integer(h->counters, name, (int64_t)value);
    pthread_mutex_unlock(&h->lock);
}

static status check_ready(const health_registry *h, error *err)
{
    for (size_t i = 0; i < h->count; i++)
        if (h->troubles[i].part <= HEALTH_LEARNER && isinf(h->troubles[i].ends_s))
            return fail(err, ERR_BUSY, "%s", h->troubles[i].message);
    return OK;
}

status health_check_ready(health_registry *h, error *err)
{
    enter(h);
    status st = check_ready(h, err);
    pthread_mutex_unlock(&h->lock);
    return st;
}

static void list_troubles(const health_registry *h, health_part part, bool ongoing, json_object *list)
{
    for (size_t i = 0; i < h->count; i++) {
        const trouble *t = &h->troubles[i];
        if (t->part != part || !isinf(t->ends_s) == ongoing)
            continue;
        json_object *item = record_append(list);
        record_set_text(item, "part", span_of(health_part_name(part)));
        record_set_text(item, "message", span_of(t->message));
        record_set_time(item, "since", t->since_s);
        record_set_flag(item, "ongoing", ongoing);
    }
}

void health_describe(health_registry *h, json_object *out)
{
    json_object *list = record_add_list(out, "troubles"), *faults = json_object_new_object();
    enter(h);
    for (health_part part = 0; part < HEALTH_PART_COUNT; part++) {
        list_troubles(h, part, true, list);
        record_set_integer(faults, health_part_name(part), (int64_t)h->faults[part]);
    }
    for (health_part part = 0; part < HEALTH_PART_COUNT; part++)
        list_troubles(h, part, false, list);
    json_object_iter counter;
    json_object_object_foreachC(h->counters, counter)
    {
        record_set_integer(out, counter.key, json_object_get_int64(counter.val));
    }
    record_set_flag(out, "ready", check_ready(h, NULL) == OK);
    pthread_mutex_unlock(&h->lock);
    record_set_text(out, "trouble", record_text(record_item(out, "troubles", 0), "message"));
    json_object_object_add(out, "faults", faults);
}
