/* What each path answers. src/serve/http/openapi.yaml describes them for clients. */
#pragma once

#include "serve/http/exchange.h"
#include "serve/http/server_state.h"

/* Checks who asks, and fills the reply in any case. Any thread may call it. */
void routes_answer(server_state *s, const request *r, reply *out);
/* It needs only the head of the request. */
bool routes_has_token(const server_state *s, const request *r);
