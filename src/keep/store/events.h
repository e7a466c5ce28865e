/* events.db: the numbered events, alerts among them, and the trends.
 * docs/drift.md describes the JSON. One thread at a time for each connection. */
#pragma once

#include "base/buffer.h"
#include "base/calendar.h"
#include "keep/store/database.h"

#include <json.h>

enum { EVENTS_KEPT = 1000000 };

typedef struct events events;

extern const database_schema events_schema;

/* Only the event log writes. Reading a folder that has no events.db yet gives ERR_NOT_FOUND. */
status events_open(const char *dir, database_access mode, events **out, error *err);
void events_close(events *e); /* NULL is fine. */

/* Rounds start again from 1 in each generation of the archive, and so do trends. Events stay: *inherited gets
 * the last number that an earlier generation gave. */
status events_begin_generation(events *e, uint64_t generation, uint64_t *inherited, error *err);

/* An expression in a round in which it scored better than before. Trends belong to a generation, and hold no
 * text of any story. */
typedef struct {
    uint64_t family;            /* What its variants share. */
    span term, variants, cause; /* Spellings; the variants are parted by spaces. */
    double score;
    int64_t time_s, since_s;
    uint64_t through; /* The last story that had been learned. */
    bool alerted;
} trend;

typedef struct {
    uint64_t number;
    int64_t time_s;
    json_object *events; /* An array of objects with `kind`, `words` and `senses`. */
    const trend *trends;
    size_t trend_count;
    span watchlist; /* The bytes that events_replayed will give for the round. */
} round_record;

/* Numbers a round's events, and stores all of it durably. */
status events_add_round(events *e, const round_record *round, error *err);
/* Whether this round or a later one is stored. If so, the buffer gets the watchlist that held for it. */
status events_replayed(events *e, uint64_t round, bool *replayed, buffer *watchlist, error *err);

/* Events are numbered from 1 with no gap, and a stored event never changes. Of those before the newest
 * EVENTS_KEPT, only alerts, births and merges stay. 0 if there is none. */
status events_last(events *e, uint64_t *seq, error *err);
status events_count_alerts(events *e, uint64_t *count, error *err);

/* For `forget` alone: stores the event without some of its quotations, and then leaves no trace of them. */
status events_replace(events *e, uint64_t seq, json_object *event, error *err);
status events_compact(events *e, error *err);

/* Zeros match every event. */
typedef struct {
    uint64_t after;           /* Only higher numbers. */
    uint64_t through;         /* And none higher than this. */
    span word;                /* A term's spelling, among `words`, `related` or an alert's phrases. */
    span sense;               /* A sense id, among the event's `senses`. */
    span kind;                /* Such as "alert". */
    int64_t since_s, until_s; /* since_s <= time < until_s. */
    bool timed;               /* Whether those two count. */
    bool newest_first;
    uint32_t limit;
} event_filter;

/* `json` is one line, valid during the call. A failure ends the reading and is passed on. */
typedef status event_fn(void *context, uint64_t seq, span json, error *err);
status events_read(events *e, const event_filter *filter, event_fn *take, void *context, error *err);
/* Parses what an event_fn was given. On failure *out is NULL. */
status event_parse(uint64_t seq, span json, json_object **out, error *err);
/* Adds the event to its context, a JSON array. */
event_fn event_append;
/* What events_read gives, as a new JSON array. */
status events_list(events *e, const event_filter *filter, json_object **out, error *err);

/* The time of the latest, or TIME_NONE. */
status events_latest_trend(events *e, int64_t *time_s, error *err);
/* The spans are valid during the call. A failure ends the reading and is passed on. */
typedef status trend_fn(void *context, const trend *found, error *err);
/* Each family's best within the time, best first. A family of 0 stands for all. */
status events_read_trends(events *e, time_range within, uint64_t family, trend_fn *take, void *context,
                          error *err);
