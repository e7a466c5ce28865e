/* Where a client finds an engine. The strings are borrowed for as long as the client lives. */
#pragma once

#include <stdatomic.h>

typedef struct {
    const char *dir;      /* A data folder, whose private socket is used if there is no endpoint. */
    const char *endpoint; /* tcp://HOST:PORT or ipc://PATH, or NULL. */
    /* For an engine that asks for keys: files that `keygen` wrote. Both or neither. */
    const char *key_path, *server_key_path;
    /* A call fails with ERR_TIMEOUT once the engine has been out of reach, or unable to take a request, for
     * so long. An engine that is only behind with its learning is waited for. 0 waits for ever. */
    double timeout_s;
    const atomic_bool *stop; /* Or NULL. Once it is set, a call that waits fails with ERR_STOPPED. */
    void *context;           /* The ZeroMQ context of an engine in this process, or NULL. */
} address;
