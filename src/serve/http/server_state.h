/* All that the connections' threads share. It is fixed before the first of them starts, but for the atomics.
 */
#pragma once

#include "engine/engine.h"
#include "serve/http/auth.h"
#include "serve/http/connection_table.h"

enum { HTTP_CODES = 600 };

typedef struct {
    const char *dir;
    auth auth;
    engine *engine;
    connection_table *connections;
    atomic_bool stopping;
    atomic_size_t body_bytes;             /* Of the requests in hand. */
    atomic_uint streams;                  /* Of events, now open. */
    _Atomic uint64_t replies[HTTP_CODES]; /* By HTTP status. */
} server_state;
