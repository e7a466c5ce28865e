/* The engine's two public sockets, and who may use them. The folder's socket is guarded by its file mode, and
 * a TCP endpoint by CURVE and an allow-list unless it is on loopback. Only the front's thread uses a gate. */
#pragma once

#include "engine/hub.h"
#include "wire/endpoint.h"
#include "wire/socket.h"

typedef struct {
    hub *hub;
    void *requests; /* ROUTER */
    void *notices;  /* PUB */
    void *guard;    /* ZeroMQ asks here about each TCP connection. */
    endpoint folder;
    bool folder_is_bound;
} gate;

/* Refuses a config that would be open to strangers, or whose key files are bad. Touches nothing. */
status gate_check(const engine_config *config, error *err);
/* Close the gate in any case. */
status gate_open(gate *g, hub *h, error *err);
void gate_close(gate *g);

/* Answers what is waiting at the guard. */
void gate_admit(gate *g);
/* The RIGHT_ flags of whoever sent the request. */
unsigned gate_rights(const zmq_msg_t *request);
