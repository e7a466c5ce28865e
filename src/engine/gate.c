/* The guard speaks ZAP, ZeroMQ's RFC 27. It gives a connection its rights as its user id, which ZeroMQ then
 * attaches to each message and a peer cannot set. */
#include "engine/gate.h"

#include "base/memory.h"
#include "wire/curve.h"

#define GUARD "inproc://zeromq.zap.01"
#define DOMAIN_REQUESTS "requests"
#define DOMAIN_NOTICES "notices"
enum { REPLIES_QUEUED = 256, REQUESTS_QUEUED = 32, NOTICES_QUEUED = 8, NOTICE_LINGER_MS = 100 };
enum { FRAME_BYTES_MAX = 64 << 20, SUBSCRIPTION_BYTES_MAX = 1024, CONNECTIONS_QUEUED = 1024, KEY_BYTES = 32 };
enum { ZAP_VERSION, ZAP_ID, ZAP_DOMAIN, ZAP_ADDRESS, ZAP_IDENTITY, ZAP_MECHANISM, ZAP_KEY, ZAP_FRAMES };

status gate_check(const engine_config *config, error *err)
{
    if (!config->key_path != !config->allow_path || (config->key_path && !config->listen))
        return fail(err, ERR_USAGE, "--key and --allow go together, and with --listen");
    if (config->skips_keys && (config->key_path || !config->listen))
        return fail(err, ERR_USAGE, "--no-auth is for a --listen that has no --key");
    if (!config->listen)
        return OK;
    endpoint place;
    status st = endpoint_parse(config->listen, &place, err);
    bool is_tcp = place.is_tcp, is_loopback = place.is_loopback;
    endpoint_close(&place);
    TRY(st);
    if (!is_tcp)
        return fail(err, ERR_USAGE,
                    "--listen takes tcp://HOST:PORT; the unix socket is always DIR/" ENDPOINT_FILE);
    if (!config->key_path && !is_loopback)
        return fail(err, ERR_USAGE,
                    "%s is beyond loopback, so it needs --key and --allow; `sensewire keygen` makes keys",
                    config->listen);
    if (!config->key_path && !config->skips_keys)
        return fail(err, ERR_USAGE,
                    "every user of this machine could read and change the folder through %s; give --key and "
                    "--allow, or accept that with --no-auth",
                    config->listen);
    if (!config->key_path)
        return OK;
    TRY(curve_read_pair(config->key_path, &(key_pair){0}, err));
    return curve_read_rights(config->allow_path, NULL, &(unsigned){0}, err);
}

static status bind_both(gate *g, const endpoint *place, error *err)
{
    if (zmq_bind(g->requests, place->requests) != 0)
        return socket_fail(err, "listen on", place->requests);
    return zmq_bind(g->notices, place->notices) == 0 ? OK : socket_fail(err, "listen on", place->notices);
}

/* A socket's options count as they are when it binds, so these hold for TCP alone. Even without keys there is
 * a domain, which makes ZeroMQ refuse its oldest protocol: a web page could speak that to a loopback port. */
static status require_guard(gate *g, void *socket, const char *domain, const endpoint *place, error *err)
{
    const char *key_path = g->hub->config.key_path;
    socket_set(socket, ZMQ_IPV6, place->is_ipv6);
    if (zmq_setsockopt(socket, ZMQ_ZAP_DOMAIN, domain, strlen(domain)) != 0)
        return socket_fail(err, "guard", place->requests);
    if (!key_path)
        return OK;
    key_pair own;
    TRY(curve_read_pair(key_path, &own, err));
    if (zmq_setsockopt(socket, ZMQ_CURVE_SECRETKEY, own.secret_key.text, sizeof own.secret_key.text) != 0 ||
        zmq_setsockopt(socket, ZMQ_CURVE_SERVER, &(int){1}, sizeof(int)) != 0)
        return socket_fail(err, "use", key_path);
    return OK;
}

static status bind_named(gate *g, const char *name, error *err)
{
    endpoint place;
    status st = endpoint_parse(name, &place, err);
    if (st == OK && place.is_tcp)
        st = require_guard(g, g->requests, DOMAIN_REQUESTS, &place, err);
    if (st == OK && place.is_tcp)
        st = require_guard(g, g->notices, DOMAIN_NOTICES, &place, err);
    if (st == OK)
        st = bind_both(g, &place, err);
    endpoint_close(&place);
    return st;
}

static status make_sockets(gate *g, error *err)
{
    TRY(socket_new(g->hub->context, ZMQ_REP, &g->guard, err));
    TRY(socket_new(g->hub->context, ZMQ_ROUTER, &g->requests, err));
    TRY(socket_new(g->hub->context, ZMQ_PUB, &g->notices, err));
    socket_set(g->requests, ZMQ_SNDHWM, REPLIES_QUEUED);
    socket_set(g->requests, ZMQ_RCVHWM, REQUESTS_QUEUED);
    socket_set(g->requests, ZMQ_BACKLOG, CONNECTIONS_QUEUED);
    /* ZeroMQ drops a larger frame without a word, so there is a margin in which the sender is told. */
    zmq_setsockopt(g->requests, ZMQ_MAXMSGSIZE, &(int64_t){FRAME_BYTES_MAX}, sizeof(int64_t));
    socket_set(g->notices, ZMQ_SNDHWM, NOTICES_QUEUED);
    socket_set(g->notices, ZMQ_BACKLOG, CONNECTIONS_QUEUED);
    socket_set(g->notices, ZMQ_LINGER, NOTICE_LINGER_MS);
    zmq_setsockopt(g->notices, ZMQ_MAXMSGSIZE, &(int64_t){SUBSCRIPTION_BYTES_MAX}, sizeof(int64_t));
    /* Without a guard ZeroMQ lets any key in, so it is bound first. */
    return zmq_bind(g->guard, GUARD) == 0 ? OK : socket_fail(err, "start", "the guard");
}

status gate_open(gate *g, hub *h, error *err)
{
    *g = (gate){.hub = h};
    TRY(make_sockets(g, err));
    TRY(bind_named(g, ENDPOINT_IN_PROCESS, err));
    if (!h->config.serves)
        return OK;
    TRY(endpoint_of_folder(h->config.dir, &g->folder, err));
    TRY(endpoint_check_unused(&g->folder, err));
    g->folder_is_bound = true;
    TRY(bind_both(g, &g->folder, err));
    return h->config.listen ? bind_named(g, h->config.listen, err) : OK;
}

void gate_close(gate *g)
{
    socket_close(g->requests);
    socket_close(g->notices);
    if (g->folder_is_bound)
        endpoint_remove_files(&g->folder);
    endpoint_close(&g->folder);
    socket_close(g->guard);
}

/* The list is read for each connection, so an edit needs no restart. */
static unsigned rights_of(gate *g, zmq_msg_t frames[ZAP_FRAMES])
{
    if (!g->hub->config.allow_path)
        return RIGHTS_ALL;
    if (!span_equal(frame_span(&frames[ZAP_MECHANISM]), span_of("CURVE")) ||
        zmq_msg_size(&frames[ZAP_KEY]) != KEY_BYTES)
        return 0;
    curve_key key;
    zmq_z85_encode(key.text, zmq_msg_data(&frames[ZAP_KEY]), KEY_BYTES);
    unsigned rights;
    curve_read_rights(g->hub->config.allow_path, &key, &rights, NULL); /* The monitor reports a bad list. */
    return span_equal(frame_span(&frames[ZAP_DOMAIN]), span_of(DOMAIN_NOTICES)) ? rights & RIGHT_SUBSCRIBE
                                                                                : rights;
}

static void answer(gate *g, zmq_msg_t frames[ZAP_FRAMES])
{
    unsigned rights = rights_of(g, frames);
    char user[] = {(char)('0' + rights), '\0'};
    span reply[] = {span_of("1.0"),
                    frame_span(&frames[ZAP_ID]),
                    span_of(rights ? "200" : "400"),
                    {0},
                    span_of(user),
                    {0}};
    g->hub->counts[COUNT_CONNECTIONS_DENIED] += rights == 0;
    socket_send_frames(g->guard, reply, COUNT_OF(reply));
}

void gate_admit(gate *g)
{
    zmq_msg_t frames[ZAP_FRAMES];
    for (size_t i = 0; i < ZAP_FRAMES; i++)
        zmq_msg_init(&frames[i]);
    if (socket_receive_frames(g->guard, frames, ZAP_FRAMES))
        answer(g, frames);
    for (size_t i = 0; i < ZAP_FRAMES; i++)
        zmq_msg_close(&frames[i]);
}

unsigned gate_rights(const zmq_msg_t *request)
{
    const char *user = zmq_msg_gets(request, "User-Id");
    return user ? (unsigned)(user[0] - '0') & RIGHTS_ALL : RIGHTS_ALL;
}
