/* The ZAP handler (ZeroMQ RFC 27) gives a connection its rights as its user id, which ZeroMQ then
 * attaches to each message and a peer cannot set. */
#include "engine/network/acceptor.h"

#include "base/memory.h"
#include "serve/wire/curve.h"

#define ZAP_ENDPOINT "inproc://zeromq.zap.01"
#define DOMAIN_REQUESTS "requests"
#define DOMAIN_NOTICES "notices"
enum { REPLIES_QUEUED = 256, REQUESTS_QUEUED = 32, NOTICES_QUEUED = 8, NOTICE_LINGER_MS = 100 };
enum { FRAME_BYTES_MAX = 64 << 20, SUBSCRIPTION_BYTES_MAX = 1024, CONNECTIONS_QUEUED = 1024, KEY_BYTES = 32 };
enum { ZAP_VERSION, ZAP_ID, ZAP_DOMAIN, ZAP_ADDRESS, ZAP_IDENTITY, ZAP_MECHANISM, ZAP_KEY, ZAP_FRAMES };

status acceptor_check(const engine_config *config, error *err)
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

static status bind_both(acceptor *a, const endpoint *place, error *err)
{
    if (zmq_bind(a->requests, place->requests) != 0)
        return socket_fail(err, "listen on", place->requests);
    return zmq_bind(a->notices, place->notices) == 0 ? OK : socket_fail(err, "listen on", place->notices);
}

/* A socket's options count as they are when it binds, so these hold for TCP alone. Even without keys there is
 * a domain, which makes ZeroMQ refuse its oldest protocol: a web page could speak that to a loopback port. */
static status require_zap(acceptor *a, void *socket, const char *domain, const endpoint *place, error *err)
{
    const char *key_path = a->shared->config.key_path;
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

static status bind_named(acceptor *a, const char *name, error *err)
{
    endpoint place;
    status st = endpoint_parse(name, &place, err);
    if (st == OK && place.is_tcp)
        st = require_zap(a, a->requests, DOMAIN_REQUESTS, &place, err);
    if (st == OK && place.is_tcp)
        st = require_zap(a, a->notices, DOMAIN_NOTICES, &place, err);
    if (st == OK)
        st = bind_both(a, &place, err);
    endpoint_close(&place);
    return st;
}

static status make_sockets(acceptor *a, error *err)
{
    TRY(socket_new(a->shared->context, ZMQ_REP, &a->zap, err));
    TRY(socket_new(a->shared->context, ZMQ_ROUTER, &a->requests, err));
    TRY(socket_new(a->shared->context, ZMQ_PUB, &a->notices, err));
    socket_set(a->requests, ZMQ_SNDHWM, REPLIES_QUEUED);
    socket_set(a->requests, ZMQ_RCVHWM, REQUESTS_QUEUED);
    socket_set(a->requests, ZMQ_BACKLOG, CONNECTIONS_QUEUED);
    /* ZeroMQ drops a larger frame without a word, so there is a margin in which the sender is told. */
    zmq_setsockopt(a->requests, ZMQ_MAXMSGSIZE, &(int64_t){FRAME_BYTES_MAX}, sizeof(int64_t));
    socket_set(a->notices, ZMQ_SNDHWM, NOTICES_QUEUED);
    socket_set(a->notices, ZMQ_BACKLOG, CONNECTIONS_QUEUED);
    socket_set(a->notices, ZMQ_LINGER, NOTICE_LINGER_MS);
    zmq_setsockopt(a->notices, ZMQ_MAXMSGSIZE, &(int64_t){SUBSCRIPTION_BYTES_MAX}, sizeof(int64_t));
    /* Without a handler ZeroMQ lets any key in, so it is bound first. */
    return zmq_bind(a->zap, ZAP_ENDPOINT) == 0 ? OK : socket_fail(err, "start", "the ZAP handler");
}

status acceptor_open(acceptor *a, shared_state *shared, error *err)
{
    *a = (acceptor){.shared = shared};
    TRY(make_sockets(a, err));
    TRY(bind_named(a, ENDPOINT_IN_PROCESS, err));
    if (!shared->config.serves)
        return OK;
    TRY(endpoint_of_folder(shared->config.dir, &a->folder, err));
    TRY(endpoint_check_unused(&a->folder, err));
    a->folder_is_bound = true;
    TRY(bind_both(a, &a->folder, err));
    return shared->config.listen ? bind_named(a, shared->config.listen, err) : OK;
}

void acceptor_close(acceptor *a)
{
    socket_close(a->requests);
    socket_close(a->notices);
    if (a->folder_is_bound)
        endpoint_remove_files(&a->folder);
    endpoint_close(&a->folder);
    socket_close(a->zap);
}

/* The list is read for each connection, so an edit needs no restart. */
static unsigned rights_of(acceptor *a, zmq_msg_t frames[ZAP_FRAMES])
{
    if (!a->shared->config.allow_path)
        return RIGHTS_ALL;
    if (!span_equal(frame_span(&frames[ZAP_MECHANISM]), span_of("CURVE")) ||
        zmq_msg_size(&frames[ZAP_KEY]) != KEY_BYTES)
        return 0;
    curve_key key;
    zmq_z85_encode(key.text, zmq_msg_data(&frames[ZAP_KEY]), KEY_BYTES);
    unsigned rights;
    curve_read_rights(a->shared->config.allow_path, &key, &rights,
                      NULL); /* The monitor reports a bad list. */
    return span_equal(frame_span(&frames[ZAP_DOMAIN]), span_of(DOMAIN_NOTICES)) ? rights & RIGHT_SUBSCRIBE
                                                                                : rights;
}

static void answer(acceptor *a, zmq_msg_t frames[ZAP_FRAMES])
{
    unsigned rights = rights_of(a, frames);
    char user[] = {(char)('0' + rights), '\0'};
    span reply[] = {span_of("1.0"),
                    frame_span(&frames[ZAP_ID]),
                    span_of(rights ? "200" : "400"),
                    {0},
                    span_of(user),
                    {0}};
    a->shared->counts[COUNT_CONNECTIONS_DENIED] += rights == 0;
    socket_send_frames(a->zap, reply, COUNT_OF(reply));
}

void acceptor_admit(acceptor *a)
{
    zmq_msg_t frames[ZAP_FRAMES];
    for (size_t i = 0; i < ZAP_FRAMES; i++)
        zmq_msg_init(&frames[i]);
    if (socket_receive_frames(a->zap, frames, ZAP_FRAMES))
        answer(a, frames);
    for (size_t i = 0; i < ZAP_FRAMES; i++)
        zmq_msg_close(&frames[i]);
}

unsigned acceptor_rights(const zmq_msg_t *request)
{
    const char *user = zmq_msg_gets(request, "User-Id");
    return user ? (unsigned)(user[0] - '0') & RIGHTS_ALL : RIGHTS_ALL;
}
