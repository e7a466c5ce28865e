/* Reads the archive's queue a little ahead of the learner, has workers tokenise it, and hands it back in
 * order. A task that a remote worker does not return in time goes to one of the engine's own. Only the
 * learner's thread calls it. */
#pragma once

#include "engine/learner/passage.h"
#include "engine/learner/task.h"
#include "engine/shared_state.h"

typedef struct dispatcher dispatcher;

/* A task that is ready to be learned, and what each of its items is. */
typedef struct {
    task *task;
    const passage *passages;
} ready_task;

/* On `remote_socket` the frontend passes workers' requests. On failure *out is NULL. */
status dispatcher_new(shared_state *shared, void *remote_socket, dispatcher **out, error *err);
void dispatcher_free(dispatcher *d); /* NULL is fine. */

/* Drops what was read ahead, and goes on after this story. The archive is borrowed, and may be NULL until the
 * next seek. */
void dispatcher_seek(dispatcher *d, archive *from, uint64_t last_story);
/* Does not wait. out->task is NULL if the next is not ready. A ready task is valid until the next call. */
status dispatcher_next(dispatcher *d, ready_task *out, error *err);
/* Sleeps until a worker or the learner's wakeup has news, or for so long. */
void dispatcher_wait(dispatcher *d, double wait_s);

void dispatcher_report(const dispatcher *d, learner_report *out);
