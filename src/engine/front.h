/* The thread that talks to the outside. It answers what is quick, journals documents, and passes the rest to
 * other threads. It never waits for them, or for a peer, so only the disk delays an
 * acknowledgement. */
#pragma once

#include "engine/hub.h"
#include "engine/read_requests.h"

typedef struct front front;

/* Opens the journal and starts to listen. `reads` and the socket are borrowed. On failure *out is NULL. */
status front_new(hub *h, read_requests *reads, void *to_dispatcher, front **out, error *err);
void front_free(front *f); /* NULL is fine. */

/* The thread. It closes the intake when the hub is stopping, and ends when the hub has finished. */
void *front_run(void *argument);
