/* events.db: the numbered events, alerts among them, and the senses that were born from uses.
 * docs/drift.md describes the JSON. One thread at a time for each connection. */
#pragma once

#include "base/buffer.h"
#include "base/calendar.h"
#include "store/database.h"

#include <json.h>

enum { EVENTS_KEPT = 1000000 };

typedef struct events events;

extern const database_schema events_schema;

/* Only the chronicle writes. Reading a folder that has no events.db yet gives ERR_NOT_FOUND. */
status events_open(const char *dir, database_access mode, events **out, error *err);
void events_close(events *e); /* NULL is fine. */

/* Numbers and durably stores a round's events, a JSON array of objects with `kind`, `words` and `senses`.
 * `wishes` are the bytes that events_replayed will give for the round. */
status events_add_round(events *e, uint64_t round, int64_t time_s, json_object *list, span wishes,
                        error *err);
/* Whether this round or a later one is stored. If so, the buffer gets the wishes that held for the round. */
status events_replayed(events *e, uint64_t round, bool *replayed, buffer *wishes, error *err);

/* Events are numbered from 1 with no gap, and a stored event never changes. Of those before the newest
 * EVENTS_KEPT, only alerts, births and merges stay. 0 if there is none. */
status events_last(events *e, uint64_t *seq, error *err);

/* For `forget` alone: stores the event without some of its quotations, and then leaves no trace of them. */
status events_replace(events *e, uint64_t seq, json_object *event, error *err);
status events_compact(events *e, error *err);

/* Zeros match every event. */
typedef struct {
    uint64_t after;           /* Only higher numbers. */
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
/* The same as a new JSON array. */
status events_list(events *e, const event_filter *filter, json_object **out, error *err);

enum { BORN_CUES_MAX = 16 };

/* A sense born from uses. Its id is TERM#nNUMBER. The spans are valid during the call. */
typedef struct {
    uint64_t number;
    int64_t born_s;  /* When it was found. */
    int64_t first_s; /* The date of its first known use. */
    uint32_t cue_count;
    span cues[BORN_CUES_MAX];     /* Spellings of the terms that mark its contexts, heaviest first. */
    float weights[BORN_CUES_MAX]; /* The weighted sum of their vectors points at those contexts. */
} born_record;

/* A term's born senses, oldest first: dormant ones too, but none that was merged into another. */
typedef void born_fn(void *context, const born_record *sense);
status events_born_senses(events *e, span term, born_fn *take, void *context, error *err);
