/* The options of `serve` that open the dashboard and the HTTP API. */
#pragma once

#include "cli/options/args.h"
#include "serve/http/server.h"

extern const option options_http[]; /* --http, --http-token and --http-host. */

/* As http_server_open. Without --http it does nothing, and *out is NULL. */
status http_open_as_asked(const args *a, http_server **out, error *err);
