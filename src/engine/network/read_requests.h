/* The wire's requests that read the folder, from their arrival until their replies have left the process.
 * Queries go to the query server. Events and snapshots have a thread of their own, so that no slow query
 * holds a subscriber up. Only the frontend's thread calls it, and nothing here waits. */
#pragma once

#include "engine/shared_state.h"
#include "serve/wire/socket.h"

typedef struct read_requests read_requests;

/* On failure *out is NULL. */
status read_requests_new(shared_state *shared, read_requests **out, error *err);
/* Cancels what is unanswered, and waits for it. NULL is fine. */
void read_requests_stop(read_requests *all);
/* Once the ZeroMQ context has ended, as that counts replies off until then. NULL is fine. */
void read_requests_free(read_requests *all);

/* Takes a request, which then gets one reply unless its client goes. The frame is moved. */
status read_requests_take(read_requests *all, const peer *from, zmq_msg_t *frame, unsigned rights,
                          error *err);
/* Sends the replies that are ready, and cancels the work of clients that have gone. Call it when the
 * frontend's wakeup is signalled, and at least once a second. */
void read_requests_advance(read_requests *all, void *socket);
