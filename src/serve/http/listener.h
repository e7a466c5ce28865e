/* The listening socket. */
#pragma once

#include "base/error.h"

#include <netinet/in.h>
#include <stdbool.h>

typedef struct {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } at;
    bool is_loopback;
} listen_address;

/* PORT, which is on loopback, or ADDRESS:PORT with an IPv6 address in brackets. Fails with ERR_USAGE. */
status listen_address_parse(const char *text, listen_address *out, error *err);
/* "http://ADDRESS:PORT/". The caller frees it. */
char *listen_address_url(const listen_address *a);

/* Port 0 becomes the one that the system chose. On failure *fd is -1. */
status listener_open(listen_address *a, int *fd, error *err);
