/* The health registry: the one place to which every part reports trouble. It writes the log, and `status`,
 * the metrics, the readiness probe and the dashboard all read it. Any thread may call anything, and a NULL
 * registry ignores reports. */
#pragma once

#include "base/error.h"

#include <json.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct health_registry health_registry;

/* Most serious first. Trouble in the first two means that the engine is not ready. */
typedef enum {
    HEALTH_JOURNAL, /* Documents cannot be taken. */
    HEALTH_LEARNER, /* They are taken, but learning or saving fails. */
    HEALTH_STORAGE, /* Something stored is damaged or lost, or the disk is nearly full. */
    HEALTH_MEMORY,
    HEALTH_INPUT, /* Documents were refused or set aside. */
    HEALTH_ACCESS,
    HEALTH_BROKER,
    HEALTH_FEEDS,
    HEALTH_WEBHOOK,
    HEALTH_PART_COUNT
} health_part;

enum { HEALTH_INCIDENT_S = 3600 };

typedef __attribute__((format(printf, 1, 2))) void health_log(const char *format, ...);

/* `log` may be NULL. */
health_registry *health_new(health_log *log);
void health_free(health_registry *h);

/* `key` tells a part's troubles apart, and is not shown. The message stands alone: what is wrong, and what
 * happens meanwhile. It holds no secret and no article text. */

/* A fault that lasts until it is cleared. Raising it again renews the message, and logs nothing. */
__attribute__((format(printf, 4, 5))) void health_raise(health_registry *h, health_part part, const char *key,
                                                        const char *format, ...);
/* Logs that the fault is over. One that was not raised is fine, so call it after every success. */
void health_clear(health_registry *h, health_part part, const char *key);
/* A loss that is over at once, such as a dropped message. It shows for HEALTH_INCIDENT_S. Each is counted,
 * and those of one key are logged once a minute at most. */
__attribute__((format(printf, 4, 5))) void health_incident(health_registry *h, health_part part,
                                                           const char *key, const char *format, ...);

/* For a part outside the engine, which keeps its own count: it becomes a field of `status`. */
void health_set_counter(health_registry *h, const char *name, uint64_t value);

const char *health_part_name(health_part part);
/* ERR_BUSY, with the first fault that makes the engine not ready. */
status health_check_ready(health_registry *h, error *err);
/* Adds these fields to a record:
 *   trouble   the most serious message, or null
 *   troubles  [{part, message, since, ongoing}], most serious first
 *   ready     as health_check_ready
 *   faults    {PART: how many were raised in this run}
 * and the counters. */
void health_describe(health_registry *h, json_object *out);
