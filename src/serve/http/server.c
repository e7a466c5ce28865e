#include "serve/http/server.h"

#include "base/memory.h"
#include "serve/http/listener.h"
#include "serve/http/routes.h"

#include <unistd.h>

enum {
    CONNECTIONS_MAX =
        4 * (CONNECTIONS_BUSY_MAX + CONNECTIONS_IDLE_MAX), /* With those that are being closed. */
    HEAD_BYTES_MAX = 32 << 10,
    BODIES_BYTES_MAX = 4 * HTTP_BODY_BYTES_MAX, /* Of all requests together. */
    SILENCE_S = 20,
    /* A body that is too large is read up to here and dropped. Most clients send all of it before they read
     * anything, and would otherwise see a broken connection instead of the reason. */
    DRAINED_BYTES_MAX = 8 << 20,
};

struct http_server {
    server_state state;
    int socket; /* Until the daemon takes it over. */
    char *url;
    struct MHD_Daemon *daemon;
};

typedef struct {
    buffer kept;
    uint64_t size;
    bool has_token, is_admitted;
} upload;

static void refuse_body(reply *out)
{
    error why;
    error_set(&why, ERR_TOO_LARGE, "the body is longer than the limit of %d bytes", HTTP_BODY_BYTES_MAX);
    reply_refusal(out, 413, &why, NULL);
}

static enum MHD_Result answer(server_state *s, request *r, const upload *body)
{
    reply out = {0};
    r->body = buffer_span(&body->kept);
    /* The time that a query takes is not the client's silence. */
    MHD_set_connection_option(r->connection, MHD_CONNECTION_OPTION_TIMEOUT, 0u);
    if (body->size > HTTP_BODY_BYTES_MAX)
        refuse_body(&out);
    else if (body->has_token && !body->is_admitted)
        reply_failure(&out, &(error){ERR_BUSY, "too many requests are being answered"}, NULL);
    else
        routes_answer(s, r, &out);
    MHD_set_connection_option(r->connection, MHD_CONNECTION_OPTION_TIMEOUT, (unsigned)SILENCE_S);
    s->replies[out.code]++;
    return reply_send(&out, r->connection);
}

static connection_entry *entry_of(struct MHD_Connection *link)
{
    return MHD_get_connection_info(link, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static void track_connection(void *context, struct MHD_Connection *link, void **entry,
                             enum MHD_ConnectionNotificationCode change)
{
    server_state *s = context;
    if (change == MHD_CONNECTION_NOTIFY_STARTED)
        *entry = connection_table_add(s->connections, request_socket(&(request){.connection = link}));
    else
        connection_table_remove(s->connections, *entry);
}

/* It is called for the head of a request, for each piece of its body, and at its end. */
static enum MHD_Result take_request(void *context, struct MHD_Connection *link, const char *path,
                                    const char *method, const char *version, const char *piece,
                                    size_t *piece_size, void **state)
{
    (void)version;
    server_state *s = context;
    request r = {link, method, path, {0}};
    upload *body = *state;
    if (!body) {
        *state = body = NEW(upload, 1);
        body->has_token = routes_has_token(s, &r);
        body->is_admitted = body->has_token && connection_table_set_busy(s->connections, entry_of(link));
        upload promised = {.size = strtoull(request_header(&r, "Content-Length").data, NULL, 10)};
        return promised.size > DRAINED_BYTES_MAX ? answer(s, &r, &promised) : MHD_YES;
    }
    if (!*piece_size)
        return answer(s, &r, body);
    body->size += *piece_size;
    body->is_admitted &= s->body_bytes + *piece_size <= BODIES_BYTES_MAX;
    if (body->is_admitted && body->size <= HTTP_BODY_BYTES_MAX) {
        buffer_append(&body->kept, piece, *piece_size);
        s->body_bytes += *piece_size;
    }
    *piece_size = 0;
    return body->size <= DRAINED_BYTES_MAX ? MHD_YES : MHD_NO;
}

static void end_request(void *context, struct MHD_Connection *link, void **state,
                        enum MHD_RequestTerminationCode reason)
{
    (void)reason;
    server_state *s = context;
    connection_table_set_idle(s->connections, entry_of(link));
    upload *body = *state;
    if (body) {
        s->body_bytes -= body->kept.size;
        buffer_free(&body->kept);
    }
    free(body);
    *state = NULL;
}

static status set_up(http_server *h, const http_config *config, error *err)
{
    listen_address at;
    TRY(listen_address_parse(config->address, &at, err));
    for (size_t i = 0; i < config->host_name_count; i++)
        TRY(auth_allow_host(&h->state.auth, config->host_names[i], err));
    if (config->token_path)
        TRY(auth_read_token(&h->state.auth, config->token_path, err));
    else if (!at.is_loopback || config->host_name_count)
        return fail(err, ERR_USAGE, "%s opens the server to other machines, so it needs --http-token FILE",
                    at.is_loopback ? "--http-host" : "this --http address");
    TRY(listener_open(&at, &h->socket, err));
    h->url = listen_address_url(&at);
    return OK;
}

status http_server_open(const http_config *config, http_server **out, error *err)
{
    http_server *h = NEW(http_server, 1);
    h->state.dir = config->dir;
    h->state.connections = connection_table_new();
    h->socket = -1;
    status st = set_up(h, config, err);
    if (st != OK)
        http_server_close(h);
    *out = st == OK ? h : NULL;
    return st;
}

status http_server_start(http_server *h, engine *e, error *err)
{
    h->state.engine = e;
    if (!h->state.auth.token.size) {
        TRY(auth_keep_token(&h->state.auth, h->state.dir, err));
        char *link = memory_printf("%s?token=%s", h->url, h->state.auth.token.data);
        free(h->url);
        h->url = link;
    }
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, h->socket, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, CONNECTIONS_MAX, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, HEAD_BYTES_MAX, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, SILENCE_S, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    h->socket = -1;
    h->daemon = MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC,
                                 0, NULL, NULL, take_request, &h->state, MHD_OPTION_ARRAY, options,
                                 MHD_OPTION_NOTIFY_COMPLETED, end_request, &h->state,
                                 MHD_OPTION_NOTIFY_CONNECTION, track_connection, &h->state, MHD_OPTION_END);
    return h->daemon ? OK : fail_errno(err, "cannot start the HTTP server");
}

void http_server_close(http_server *h)
{
    if (!h)
        return;
    h->state.stopping = true;
    if (h->daemon)
        MHD_stop_daemon(h->daemon);
    if (h->socket >= 0)
        close(h->socket);
    connection_table_free(h->state.connections);
    auth_free(&h->state.auth);
    free(h->url);
    free(h);
}

const char *http_server_url(const http_server *h)
{
    return h->url;
}
