#include "serve/wire/socket.h"

#include "base/memory.h"
#include "serve/wire/message.h"

#include <math.h>

/* libzmq is not built with the thread sanitizer, which must be told that its queues order a frame's bytes. */
#if defined(__SANITIZE_THREAD__)
#include <sanitizer/tsan_interface.h>
#define HAND_OVER(bytes) __tsan_release(bytes)
#define TAKE_OVER(bytes) __tsan_acquire(bytes)
__attribute__((visibility("default"))) const char *__tsan_default_suppressions(void);
const char *__tsan_default_suppressions(void)
{
    return "called_from_lib:libzmq.so\ncalled_from_lib:libsodium.so\ncalled_from_lib:libpgm\nrace:libzmq."
           "so\n";
}
#else
#define HAND_OVER(bytes) (void)0
#define TAKE_OVER(bytes) (void)0
#endif

status socket_fail(error *err, const char *action, const char *place)
{
    return fail(err, ERR_IO, "cannot %s %s: %s", action, place, zmq_strerror(zmq_errno()));
}

void socket_set(void *socket, int name, int value)
{
    zmq_setsockopt(socket, name, &value, sizeof value);
}

status socket_new(void *context, int type, void **out, error *err)
{
    *out = zmq_socket(context, type);
    if (!*out)
        return socket_fail(err, "make", "a socket");
    socket_set(*out, ZMQ_LINGER, 0);
    socket_set(*out, ZMQ_TCP_KEEPALIVE, 1);
    zmq_setsockopt(*out, ZMQ_MAXMSGSIZE, &(int64_t){MESSAGE_BYTES_MAX}, sizeof(int64_t));
    return OK;
}

void socket_close(void *socket)
{
    if (socket)
        zmq_close(socket);
}

void socket_end_context(void *context)
{
    while (context && zmq_ctx_term(context) != 0 && zmq_errno() == EINTR) {
    }
}

status socket_pair(void *context, const char *name, void **near, void **far, error *err)
{
    *far = NULL;
    TRY(socket_new(context, ZMQ_PAIR, near, err));
    TRY(socket_new(context, ZMQ_PAIR, far, err));
    return zmq_bind(*near, name) == 0 && zmq_connect(*far, name) == 0 ? OK : socket_fail(err, "join", name);
}

void socket_wait(zmq_pollitem_t *items, int count, double wait_s)
{
    for (int i = 0; i < count; i++)
        items[i].events = ZMQ_POLLIN;
    zmq_poll(items, count, (long)ceil(CLAMP(wait_s, 0, 3600) * 1000));
}

/* Even a call that does not wait can be interrupted by a signal. */
static bool send_frame(void *socket, zmq_msg_t *frame, int flags)
{
    HAND_OVER(zmq_msg_data(frame));
    while (zmq_msg_send(frame, socket, flags | ZMQ_DONTWAIT) < 0)
        if (zmq_errno() != EINTR)
            return false;
    return true;
}

static bool receive_frame(void *socket, zmq_msg_t *frame)
{
    while (zmq_msg_recv(frame, socket, ZMQ_DONTWAIT) < 0)
        if (zmq_errno() != EINTR)
            return false;
    TAKE_OVER(zmq_msg_data(frame));
    return true;
}

static bool send_copy(void *socket, span bytes, int flags)
{
    zmq_msg_t frame;
    if (zmq_msg_init_size(&frame, bytes.size) != 0)
        return false;
    if (bytes.size)
        memcpy(zmq_msg_data(&frame), bytes.data, bytes.size);
    bool sent = send_frame(socket, &frame, flags);
    zmq_msg_close(&frame);
    return sent;
}

bool socket_send_frames(void *socket, const span *frames, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!send_copy(socket, frames[i], i + 1 < count ? ZMQ_SNDMORE : 0))
            return false;
    return true;
}

bool socket_receive_frames(void *socket, zmq_msg_t *frames, size_t count)
{
    if (!receive_frame(socket, frames))
        return false;
    zmq_msg_t extra;
    zmq_msg_init(&extra);
    bool more = zmq_msg_more(frames);
    for (size_t i = 1; more; i++) {
        zmq_msg_t *next = i < count ? &frames[i] : &extra;
        more = receive_frame(socket, next) && zmq_msg_more(next);
    }
    zmq_msg_close(&extra);
    return true;
}

bool socket_send(void *socket, span bytes)
{
    return socket_send_frames(socket, &bytes, 1);
}

bool socket_receive(void *socket, zmq_msg_t *out)
{
    return socket_receive_frames(socket, out, 1);
}

bool socket_send_to(void *socket, const peer *to, span bytes)
{
    return socket_send_frames(socket, (span[]){{to->bytes, to->size}, bytes}, 2);
}

bool socket_pass_to(void *socket, const peer *to, zmq_msg_t *frame)
{
    return send_copy(socket, (span){to->bytes, to->size}, ZMQ_SNDMORE) && send_frame(socket, frame, 0);
}

typedef struct {
    unsent_count *count;
    size_t size;
    char bytes[];
} counted_message;

static void count_down(void *bytes, void *hint)
{
    TAKE_OVER(bytes);
    (void)bytes;
    counted_message *m = hint;
    m->count->bytes -= m->size;
    m->count->messages--;
    free(m);
}

void socket_send_counted(void *socket, const peer *to, span bytes, unsent_count *count)
{
    counted_message *m = memory_resize(NULL, 1, sizeof *m + bytes.size);
    m->count = count;
    m->size = bytes.size;
    memcpy(m->bytes, bytes.data, bytes.size);
    count->messages++;
    count->bytes += bytes.size;
    zmq_msg_t frame;
    zmq_msg_init_data(&frame, m->bytes, m->size, count_down, m);
    socket_pass_to(socket, to, &frame);
    zmq_msg_close(&frame);
}

bool socket_receive_from(void *socket, peer *from, zmq_msg_t *out)
{
    if (!receive_frame(socket, out))
        return false;
    from->size = (uint8_t)MIN(zmq_msg_size(out), sizeof from->bytes);
    memcpy(from->bytes, zmq_msg_data(out), from->size);
    return zmq_msg_more(out) && socket_receive(socket, out);
}
