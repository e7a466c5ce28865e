/* The thread that answers subscribers: events, queries and chunks of snapshots. It reads only files, so it
 * never holds up the learner. Each request gets exactly one reply. */
#pragma once

#include "engine/hub.h"

typedef struct desk desk;

/* The socket, on which the front passes requests, is borrowed. */
desk *desk_new(hub *h, void *socket);
void desk_free(desk *d); /* NULL is fine. */

/* The thread. It ends when the hub has finished. */
void *desk_run(void *argument);
