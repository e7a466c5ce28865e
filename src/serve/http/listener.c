#include "serve/http/listener.h"

#include "base/memory.h"
#include "base/scan.h"

#include <arpa/inet.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

static bool parse_host(span host, uint16_t port, listen_address *out)
{
    bool is_ipv6 = span_starts(host, "[") && span_ends(host, "]");
    if (span_is(host, "localhost"))
        host = span_of("127.0.0.1");
    if (is_ipv6)
        host = (span){host.data + 1, host.size - 2};
    char text[INET6_ADDRSTRLEN + 1];
    snprintf(text, sizeof text, "%.*s", SPAN_ARGS(host));
    if (is_ipv6) {
        out->at.v6 = (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_port = htons(port)};
        bool is_valid = inet_pton(AF_INET6, text, &out->at.v6.sin6_addr) == 1;
        out->is_loopback = IN6_IS_ADDR_LOOPBACK(&out->at.v6.sin6_addr);
        return is_valid;
    }
    out->at.v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(port)};
    bool is_valid = inet_pton(AF_INET, text, &out->at.v4.sin_addr) == 1;
    out->is_loopback = ntohl(out->at.v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
    return is_valid;
}

status listen_address_parse(const char *text, listen_address *out, error *err)
{
    const char *colon = strrchr(text, ':'), *digits = colon ? colon + 1 : text;
    span host = colon ? (span){text, (size_t)(colon - text)} : span_of("localhost");
    long port = *digits && !digits[strspn(digits, "0123456789")] ? strtol(digits, NULL, 10) : -1;
    if (port < 0 || port > UINT16_MAX || !parse_host(host, (uint16_t)port, out))
        return fail(err, ERR_USAGE,
                    "--http is \"%s\"; it takes a port up to 65535, alone or after an IP address: 8080, "
                    "0.0.0.0:8080 or [::1]:8080",
                    text);
    return OK;
}

char *listen_address_url(const listen_address *a)
{
    char host[INET6_ADDRSTRLEN];
    if (a->at.any.sa_family == AF_INET6)
        return memory_printf("http://[%s]:%u/", inet_ntop(AF_INET6, &a->at.v6.sin6_addr, host, sizeof host),
                             ntohs(a->at.v6.sin6_port));
    return memory_printf("http://%s:%u/", inet_ntop(AF_INET, &a->at.v4.sin_addr, host, sizeof host),
                         ntohs(a->at.v4.sin_port));
}

status listener_open(listen_address *a, int *fd, error *err)
{
    char *url = listen_address_url(a);
    socklen_t size = a->at.any.sa_family == AF_INET6 ? sizeof a->at.v6 : sizeof a->at.v4;
    *fd = socket(a->at.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    bool is_open = *fd >= 0 && setsockopt(*fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
                   bind(*fd, &a->at.any, size) == 0 && listen(*fd, SOMAXCONN) == 0 &&
                   getsockname(*fd, &a->at.any, &size) == 0;
    status st = is_open ? OK : fail_errno(err, "cannot listen on %s", url);
    if (!is_open && *fd >= 0) {
        close(*fd);
        *fd = -1;
    }
    free(url);
    return st;
}
