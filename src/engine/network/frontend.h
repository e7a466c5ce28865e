/* The thread that talks to the outside. It answers what is quick, journals documents, and passes the rest to
 * other threads. It never waits for them, or for a peer, so only the disk delays an
 * acknowledgement. */
#pragma once

#include "engine/network/read_requests.h"
#include "engine/shared_state.h"

typedef struct frontend frontend;

/* Opens the journal and starts to listen. `reads` and the socket are borrowed. On failure *out is NULL. */
status frontend_new(shared_state *shared, read_requests *reads, void *to_dispatcher, frontend **out,
                    error *err);
void frontend_free(frontend *f); /* NULL is fine. */

/* The thread. It takes no more documents once `stopping` is set, and ends once `finished` is. */
void *frontend_run(void *argument);
