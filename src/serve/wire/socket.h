/* ZeroMQ sockets with this protocol's settings. Each belongs to one thread, and nothing here blocks. */
#pragma once

#include "base/error.h"
#include "base/span.h"
#include "serve/wire/client_socket.h"

#include <stdatomic.h>
#include <stdint.h>
#include <zmq.h>

/* It does not linger, and takes frames up to MESSAGE_BYTES_MAX. On failure *out is NULL. */
status socket_new(void *context, int type, void **out, error *err);
void socket_close(void *socket); /* NULL is fine. */
/* Call it once all its sockets are closed. NULL is fine. */
void socket_end_context(void *context);
void socket_set(void *socket, int name, int value);
/* Two connected PAIR sockets, for two threads. Close both in any case. */
status socket_pair(void *context, const char *name, void **near, void **far, error *err);
/* Describes ZeroMQ's last failure on this thread. */
status socket_fail(error *err, const char *action, const char *place);
/* Waits until one of the items is readable, for at most so long. INFINITY is allowed. */
void socket_wait(zmq_pollitem_t *items, int count, double wait_s);

/* These return whether a message was queued or taken. Frames beyond those asked for are dropped. */
bool socket_send_frames(void *socket, const span *frames, size_t count);
bool socket_receive_frames(void *socket, zmq_msg_t *frames, size_t count);
bool socket_send(void *socket, span bytes);
bool socket_receive(void *socket, zmq_msg_t *out);

static inline span frame_span(zmq_msg_t *frame)
{
    return (span){zmq_msg_data(frame), zmq_msg_size(frame)};
}

static inline client_socket client_socket_of(const zmq_msg_t *frame)
{
    return client_socket_of_fd(zmq_msg_get(frame, ZMQ_SRCFD));
}

/* A ROUTER's name for a connection. Inside the engine, it travels before each request and reply. */
typedef struct {
    uint8_t size;
    char bytes[UINT8_MAX];
} peer;

bool socket_send_to(void *socket, const peer *to, span bytes);
/* Hands the frame over without a copy, and leaves it empty if it was queued. */
bool socket_pass_to(void *socket, const peer *to, zmq_msg_t *frame);

typedef struct {
    atomic_uint messages;
    atomic_size_t bytes;
} unsent_count;

/* The count, which must outlive the context, includes the message until it has left this process or was
 * dropped. */
void socket_send_counted(void *socket, const peer *to, span bytes, unsent_count *count);
bool socket_receive_from(void *socket, peer *from, zmq_msg_t *out);
