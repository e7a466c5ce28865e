/* The engine's two public sockets, and who may use them. The folder's socket is guarded by its file mode, and
 * a TCP endpoint by CURVE and an allow-list unless it is on loopback. Only the frontend's thread uses an
 * acceptor. */
#pragma once

#include "engine/shared_state.h"
#include "serve/wire/endpoint.h"
#include "serve/wire/socket.h"

typedef struct {
    shared_state *shared;
    void *requests; /* ROUTER */
    void *notices;  /* PUB */
    void *zap;      /* ZeroMQ asks here about each TCP connection. */
    endpoint folder;
    bool folder_is_bound;
} acceptor;

/* Refuses a config that would be open to strangers, or whose key files are bad. Touches nothing. */
status acceptor_check(const engine_config *config, error *err);
/* Close the acceptor in any case. */
status acceptor_open(acceptor *a, shared_state *shared, error *err);
void acceptor_close(acceptor *a);

/* Answers the ZAP requests that are waiting. */
void acceptor_admit(acceptor *a);
/* The RIGHT_ flags of whoever sent the request. */
unsigned acceptor_rights(const zmq_msg_t *request);
