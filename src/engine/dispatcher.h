/* Reads the journal a little ahead of the learner, has workers read its entries into tokens, and hands them
 * back in order. A task that a remote worker does not return in time goes to one of the engine's own. Only
 * the learner's thread calls it. */
#pragma once

#include "engine/hub.h"
#include "engine/task.h"

typedef struct dispatcher dispatcher;

/* An entry that is ready to be learned. */
typedef struct {
    const entry *entry;
    task *task;
    uint64_t end;        /* The position after it. */
    uint64_t lost_bytes; /* Damage that was passed over in its place. */
} parcel;

/* On `remote_socket` the front passes workers' requests. On failure *out is NULL. */
status dispatcher_new(hub *h, void *remote_socket, dispatcher **out, error *err);
void dispatcher_free(dispatcher *d); /* NULL is fine. */

/* Drops what was read ahead, and goes on from this position. */
void dispatcher_seek(dispatcher *d, uint64_t position);
/* Does not wait. out->entry is NULL if the next entry is not ready. A parcel is valid until the next call. */
status dispatcher_next(dispatcher *d, parcel *out, error *err);
/* Sleeps until a worker or the learner's bell has news, or for so long. */
void dispatcher_wait(dispatcher *d, double wait_s);

void dispatcher_report(const dispatcher *d, learner_report *out);
