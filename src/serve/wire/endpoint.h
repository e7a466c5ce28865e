/* An engine's two addresses: one for requests, and beside it one for notices. */
#pragma once

#include "base/error.h"

#include <stdbool.h>

#define ENDPOINT_IN_PROCESS "inproc://engine"
#define ENDPOINT_FILE "engine.sock" /* In the data folder. */

typedef struct {
    char *requests, *notices; /* As ZeroMQ takes them. */
    bool is_tcp, is_loopback, is_ipv6;
    int folder_fd; /* Shortens a path that is too long for a unix socket. Zero if unused. */
} endpoint;

/* tcp://HOST:PORT has its notices on the next port, and ipc://PATH at PATH.pub. Anything else is ERR_USAGE.
 * Close the result in any case. */
status endpoint_parse(const char *text, endpoint *out, error *err);
status endpoint_of_folder(const char *dir, endpoint *out, error *err);
void endpoint_close(endpoint *e);

/* These two are for unix sockets. Binding one replaces whatever has its path, so ask first. */
status endpoint_check_unused(const endpoint *e, error *err);
void endpoint_remove_files(const endpoint *e);

/* Whether an engine is listening on the folder's socket. */
bool folder_is_served(const char *dir);
