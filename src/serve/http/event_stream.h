/* Server-sent events. Each stream is a subscriber that reads only as fast as its client does, so a stalled
 * client costs no memory, and misses nothing. */
#pragma once

#include "serve/http/exchange.h"
#include "serve/http/server_state.h"

enum { STREAMS_MAX = 48 };

/* Makes the reply a stream that lasts until the client leaves or the site stops. */
status event_stream_open(server_state *s, const request *r, json_object *given, reply *out, error *err);
