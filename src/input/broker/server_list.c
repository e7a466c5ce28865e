#include "input/broker/server_list.h"

#include "base/memory.h"
#include "base/scan.h"
#include "base/url.h"

/* libnats decodes no percent signs. It cuts at the first colon, and copies each side into JSON as it is. */
static void append_credential(buffer *out, span text)
{
    for (size_t i = 0; i < text.size; i++) {
        unsigned char c = (unsigned char)text.data[i];
        buffer_printf(out, c < ' ' || strchr("\"\\:", c) ? "\\u%04x" : "%c", c);
    }
}

static char *url_for_libnats(const url *server, span password)
{
    span user = span_of(server->user);
    buffer out = {0};
    buffer_printf(&out, "%s://", server->scheme);
    append_credential(&out, user);
    buffer_append(&out, ":", user.size && password.size);
    append_credential(&out, password);
    buffer_append(&out, "@", user.size || password.size);
    buffer_printf(&out, "%s:%u", server->host, server->port);
    return out.data;
}

static status add(server_list *list, const url *server, span password, error *err)
{
    bool secure = span_is(span_of(server->scheme), "tls");
    if (!(secure || span_is(span_of(server->scheme), "nats")) || !server->port || strlen(server->path) > 1)
        return fail(
            err, ERR_USAGE,
            "server %d of --nats is not nats://HOST:PORT or tls://HOST:PORT; in a password, write / ? # , "
            "and %% as %%2F %%3F %%23 %%2C and %%25",
            list->count + 1);
    if (list->count == SERVERS_MAX)
        return fail(err, ERR_USAGE, "--nats lists more than the limit of %d servers", SERVERS_MAX);
    if (list->count && secure != list->secure)
        return fail(err, ERR_USAGE, "--nats mixes nats:// and tls://");
    if (password.size && *server->password)
        return fail(err, ERR_USAGE, "give a password in --nats or in --nats-password-file, not in both");
    list->secure = secure;
    list->urls[list->count++] = url_for_libnats(server, password.size ? password : span_of(server->password));
    return OK;
}

status server_list_parse(const char *text, span password, server_list *out, error *err)
{
    *out = (server_list){0};
    span rest = span_of(text);
    status st;
    do {
        url server;
        url_parse_any(span_trim(span_split(&rest, ',')), &server, NULL); /* A failure leaves no scheme. */
        st = add(out, &server, password, err);
        url_free(&server);
    } while (st == OK && rest.size);
    return st;
}

void server_list_free(server_list *list)
{
    while (list->count)
        free(list->urls[--list->count]);
}
