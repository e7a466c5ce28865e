/* The thread that owns the state. It takes the journal's documents in order, and decides when to publish a
 * snapshot and when to write a checkpoint. The clock has a say in those two, and never in what is learned. */
#pragma once

#include "engine/shared_state.h"

typedef struct learner learner;

/* Recovers the state and reports it to the shared state. `remote_socket` is for the dispatcher. On failure
 * *out is NULL. */
status learner_new(shared_state *shared, void *remote_socket, learner **out, error *err);
void learner_free(learner *l); /* NULL is fine. */

/* The thread. It ends once ingest is closed and all is learned and saved, or after shared_fail. */
void *learner_run(void *argument);
