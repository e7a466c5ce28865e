/* Follows an engine's events and snapshots, and asks it questions. Events come in order, with no gap and no
 * repeat, through stalls and restarts of the engine. One thread at a time. */
#pragma once

#include "base/error.h"
#include "base/span.h"
#include "serve/client/address.h"

#include <json.h>
#include <stdint.h>

typedef struct subscriber subscriber;

/* {0} follows every event from now on. The lists are borrowed for as long as the subscriber lives. */
typedef struct {
    uint64_t from; /* The first seq that is wanted, or 0 for what is new after the first contact. */
    uint64_t run;  /* That of the update before `from`, or 0 if it is not known. */
    /* With any of these, only the events about one of them. Words are as a user types them. */
    const char *const *words, *const *senses;
    size_t word_count, sense_count;
} subscription;

typedef struct {
    uint64_t number;
    uint64_t skipped; /* Snapshots between the last that was told of and this one. */
    uint64_t documents, vocabulary, atoms;
    int64_t time_s, published_s; /* Stream time, which may be TIME_NONE, and the wall clock's. */
} snapshot_news;

typedef enum { UPDATE_NONE, UPDATE_EVENT, UPDATE_SNAPSHOT } update_kind;

typedef struct {
    update_kind kind;
    uint64_t seq;           /* An event's own; otherwise of the last one passed. Resume from seq + 1. */
    uint64_t run;           /* Keep it with seq, and a restore of the folder cannot go unnoticed. */
    bool is_reset;          /* The event says that those after seq, which were given before, are no longer the
                               folder's. */
    span event;             /* One line of JSON, valid until the next subscriber_next. */
    snapshot_news snapshot; /* For UPDATE_SNAPSHOT. */
} update;

/* `wanted` may be NULL. Does not wait for the engine. On failure *out is NULL. */
status subscriber_new(const address *to, const subscription *wanted, subscriber **out, error *err);
void subscriber_free(subscriber *s); /* NULL is fine. */

/* Gives the next update, or UPDATE_NONE if there is none within wait_s, which may be 0 or INFINITY. The
 * current snapshot is the first to be told of. The address's timeout governs each request to the engine. */
status subscriber_next(subscriber *s, double wait_s, update *out, error *err);

/* Runs one of the engine's queries that changes nothing. `params` may be NULL. The caller releases *result,
 * which is NULL after a failure. */
status subscriber_query(subscriber *s, const char *name, json_object *params, json_object **result,
                        error *err);
status subscriber_status(subscriber *s, json_object **result, error *err);

/* Makes the file a verified copy of the current snapshot, for snapshot_open_file. If the file holds an
 * earlier one, only the blocks that changed travel. It is replaced whole or not at all. */
status subscriber_download(subscriber *s, const char *path, uint64_t *number, uint64_t *received_bytes,
                           error *err);
