#include "broker/servers.h"

#include "base/memory.h"
#include "base/scan.h"

#include <stdint.h>

/* [USER:PASSWORD@]HOST:PORT, cut where libnats cuts it. */
static bool has_host_and_port(const char *authority)
{
    const char *at = strrchr(authority, '@'), *host = at ? at + 1 : authority, *colon = strrchr(host, ':');
    if (!colon || colon == host || colon[1 + strspn(colon + 1, "0123456789")])
        return false;
    unsigned long port = strtoul(colon + 1, NULL, 10);
    return port > 0 && port <= UINT16_MAX;
}

static status add(server_list *list, span url, error *err)
{
    if (list->count == SERVERS_MAX)
        return fail(err, ERR_USAGE, "--nats lists more than the limit of %d servers", SERVERS_MAX);
    char *copy = list->urls[list->count++] = memory_printf("%.*s", SPAN_ARGS(url));
    bool secure = span_starts(url, "tls://");
    if (!(secure || span_starts(url, "nats://")) || !has_host_and_port(strstr(copy, "//") + 2))
        return fail(err, ERR_USAGE, "server %d of --nats is not nats://HOST:PORT or tls://HOST:PORT",
                    list->count);
    if (list->count > 1 && secure != list->secure)
        return fail(err, ERR_USAGE, "--nats mixes nats:// and tls://");
    list->secure = secure;
    return OK;
}

status servers_parse(const char *text, server_list *out, error *err)
{
    *out = (server_list){0};
    span rest = span_of(text);
    do
        TRY(add(out, span_trim(span_split(&rest, ',')), err));
    while (rest.size);
    return OK;
}

void servers_free(server_list *list)
{
    while (list->count)
        free(list->urls[--list->count]);
}
