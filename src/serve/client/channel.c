#include "serve/client/channel.h"

#include "base/clock.h"
#include "base/memory.h"
#include "serve/wire/curve.h"
#include "serve/wire/endpoint.h"
#include "serve/wire/socket.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>

#define PATIENCE_S 10.0 /* A connection that is silent for so long is replaced. It doubles each time. */
#define PATIENCE_MAX_S 160.0
#define RETRY_PAUSE_S 0.1
#define STOP_CHECK_S 0.2
enum { RECONNECT_MS = 50, RECONNECT_MAX_MS = 500 };

struct channel {
    address to;
    endpoint place;
    key_pair own_key;
    curve_key server_key;
    void *context, *requests, *monitor, *notices;
    double waiting_since_s, patience_s;
    error hindrance; /* Why the engine has not answered, if that is known. */
    zmq_msg_t frame;
    message received;
};

static status prepare_socket(channel *c, int type, void **out, error *err)
{
    TRY(socket_new(c->context, type, out, err));
    socket_set(*out, ZMQ_IPV6, c->place.is_ipv6);
    socket_set(*out, ZMQ_RECONNECT_IVL, RECONNECT_MS);
    socket_set(*out, ZMQ_RECONNECT_IVL_MAX, RECONNECT_MAX_MS);
    if (c->to.key_path && c->place.is_tcp &&
        (zmq_setsockopt(*out, ZMQ_CURVE_SERVERKEY, c->server_key.text, sizeof(curve_key)) != 0 ||
         zmq_setsockopt(*out, ZMQ_CURVE_PUBLICKEY, c->own_key.public_key.text, sizeof(curve_key)) != 0 ||
         zmq_setsockopt(*out, ZMQ_CURVE_SECRETKEY, c->own_key.secret_key.text, sizeof(curve_key)) != 0))
        return socket_fail(err, "use", c->to.key_path);
    return OK;
}

/* The monitor stops first, or ZeroMQ's own thread could block while it reports to nobody. */
void channel_hang_up(channel *c)
{
    if (c->requests)
        zmq_socket_monitor(c->requests, NULL, 0);
    socket_close(c->monitor);
    socket_close(c->requests);
    c->requests = c->monitor = NULL;
}

static status connect_afresh(channel *c, error *err)
{
    /* ZeroMQ frees a name some time after its socket is closed, so no channel may use one again. */
    static atomic_ullong monitors_named;
    channel_hang_up(c);
    char name[64];
    snprintf(name, sizeof name, "inproc://monitor-%llu", atomic_fetch_add(&monitors_named, 1));
    int events = ZMQ_EVENT_DISCONNECTED | ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL |
                 ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL | ZMQ_EVENT_HANDSHAKE_FAILED_AUTH;
    TRY(prepare_socket(c, ZMQ_DEALER, &c->requests, err));
    TRY(socket_new(c->context, ZMQ_PAIR, &c->monitor, err));
    socket_set(c->monitor, ZMQ_RCVHWM, 0);
    if (zmq_socket_monitor(c->requests, name, events) != 0 || zmq_connect(c->monitor, name) != 0 ||
        zmq_connect(c->requests, c->place.requests) != 0)
        return socket_fail(err, "connect to", c->place.requests);
    return OK;
}

static status set_up(channel *c, error *err)
{
    if (!c->to.key_path != !c->to.server_key_path)
        return fail(err, ERR_USAGE, "a client's key and the server's key go together (--key, --server-key)");
    if (c->to.key_path) {
        TRY(curve_read_pair(c->to.key_path, &c->own_key, err));
        TRY(curve_read_public(c->to.server_key_path, &c->server_key, err));
    }
    TRY(c->to.endpoint ? endpoint_parse(c->to.endpoint, &c->place, err)
                       : endpoint_of_folder(c->to.dir, &c->place, err));
    c->context = c->to.context ? c->to.context : zmq_ctx_new();
    return c->context ? connect_afresh(c, err) : socket_fail(err, "start", "ZeroMQ");
}

status channel_open(const address *to, channel **out, error *err)
{
    channel *c = NEW(channel, 1);
    c->to = *to;
    zmq_msg_init(&c->frame);
    channel_restart_timeout(c);
    status st = set_up(c, err);
    if (st != OK)
        channel_close(c);
    *out = st == OK ? c : NULL;
    return st;
}

void channel_close(channel *c)
{
    if (!c)
        return;
    message_free(&c->received);
    zmq_msg_close(&c->frame);
    channel_hang_up(c);
    socket_close(c->notices);
    if (!c->to.context)
        socket_end_context(c->context);
    endpoint_close(&c->place);
    free(c);
}

void channel_restart_timeout(channel *c)
{
    c->waiting_since_s = clock_steady_s();
    c->patience_s = PATIENCE_S;
    c->hindrance.code = OK;
}

void channel_send(channel *c, span request)
{
    socket_send(c->requests, request);
}

static status wait_on(channel *c, zmq_pollitem_t *items, int count, double until_s, error *err)
{
    if (c->to.stop && atomic_load(c->to.stop))
        return fail(err, ERR_STOPPED, "stopped");
    double wait_s = until_s - clock_steady_s();
    socket_wait(items, count, c->to.stop ? MIN(wait_s, STOP_CHECK_S) : wait_s);
    return OK;
}

status channel_pause(channel *c, double wait_s, error *err)
{
    for (double until_s = clock_steady_s() + wait_s; clock_steady_s() < until_s;)
        TRY(wait_on(c, NULL, 0, until_s, err));
    return OK;
}

static double deadline_s(const channel *c)
{
    return c->to.timeout_s > 0 ? c->waiting_since_s + c->to.timeout_s : INFINITY;
}

static status give_up(const channel *c, error *err)
{
    if (c->hindrance.code != OK)
        return fail(err, ERR_TIMEOUT, "gave up after %g s: %s", c->to.timeout_s, c->hindrance.message);
    return fail(err, ERR_TIMEOUT, "no engine answered %s %s in %g s; `sensewire serve` starts one",
                c->to.endpoint ? "at" : "in", c->to.endpoint ? c->to.endpoint : c->to.dir, c->to.timeout_s);
}

status channel_endure(channel *c, span trouble, error *err)
{
    error_set(&c->hindrance, ERR_BUSY, "%.*s", SPAN_ARGS(trouble));
    return clock_steady_s() < deadline_s(c) ? OK : give_up(c, err);
}

static status start_again(channel *c, error *err)
{
    TRY(connect_afresh(c, err));
    return clock_steady_s() < deadline_s(c) ? channel_pause(c, RETRY_PAUSE_S, err) : give_up(c, err);
}

/* The frame is an event from the monitor. Each of them means that the connection is gone. */
static status take_event(channel *c, error *err)
{
    uint16_t event;
    memcpy(&event, zmq_msg_data(&c->frame), sizeof event);
    TRY(start_again(c, err));
    if (event == ZMQ_EVENT_HANDSHAKE_FAILED_AUTH)
        return fail(err, ERR_DENIED, "the engine at %s does not allow this key", c->place.requests);
    if (event == ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL)
        return fail(err, ERR_DENIED,
                    c->to.key_path ? "the engine at %s does not take these keys"
                                   : "the engine at %s needs keys (--key, --server-key)",
                    c->place.requests);
    if (event == ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL && c->place.is_tcp)
        error_set(&c->hindrance, ERR_DENIED, "%s hangs up at once; check --key and --server-key",
                  c->place.requests);
    return OK;
}

static status take_reply(channel *c, message **reply, error *err)
{
    TRY(message_parse(frame_span(&c->frame), &c->received, err));
    if (!message_is(&c->received, "error")) {
        *reply = &c->received;
        return OK;
    }
    if (!message_bool(&c->received, "retry"))
        return message_failure(&c->received, err);
    message_failure(&c->received, &c->hindrance);
    return start_again(c, err);
}

status channel_receive(channel *c, message **reply, error *err)
{
    *reply = NULL;
    if (!c->monitor)
        return start_again(c, err);
    double until_s = MIN(clock_steady_s() + c->patience_s, deadline_s(c));
    for (;;) {
        if (socket_receive(c->requests, &c->frame))
            return take_reply(c, reply, err);
        if (socket_receive(c->monitor, &c->frame))
            return take_event(c, err);
        if (clock_steady_s() >= until_s)
            break;
        TRY(wait_on(c, (zmq_pollitem_t[]){{.socket = c->requests}, {.socket = c->monitor}}, 2, until_s, err));
    }
    c->patience_s = MIN(2 * c->patience_s, PATIENCE_MAX_S);
    return start_again(c, err);
}

status channel_ask(channel *c, span request, const char *type, message **reply, error *err)
{
    status st = OK;
    for (*reply = NULL; st == OK && !*reply;) {
        channel_send(c, request);
        st = channel_receive(c, reply, err);
    }
    if (st == ERR_STOPPED) /* The reply may yet come, and must not be taken for the next one. */
        channel_hang_up(c);
    if (st == OK && !message_is(*reply, type))
        return fail(err, ERR_INVALID, "the engine answered \"%.*s\", not \"%s\"", SPAN_ARGS((*reply)->type),
                    type);
    return st;
}

status channel_listen(channel *c, error *err)
{
    socket_close(c->notices);
    TRY(prepare_socket(c, ZMQ_SUB, &c->notices, err));
    socket_set(c->notices, ZMQ_CONFLATE, 1); /* Each notice replaces those before it. */
    if (zmq_setsockopt(c->notices, ZMQ_SUBSCRIBE, "", 0) != 0 ||
        zmq_connect(c->notices, c->place.notices) != 0)
        return socket_fail(err, "connect to", c->place.notices);
    return OK;
}

status channel_wait_notice(channel *c, double wait_s, message **notice, error *err)
{
    *notice = NULL;
    for (double until_s = clock_steady_s() + wait_s; !socket_receive(c->notices, &c->frame);) {
        if (clock_steady_s() >= until_s)
            return OK;
        TRY(wait_on(c, &(zmq_pollitem_t){.socket = c->notices}, 1, until_s, err));
    }
    TRY(message_parse(frame_span(&c->frame), &c->received, err));
    *notice = &c->received;
    return OK;
}
