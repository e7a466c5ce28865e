/* The engine's counters in Prometheus's text format. */
#pragma once

#include "serve/http/server_state.h"

#define METRICS_TYPE "text/plain; version=0.0.4; charset=utf-8"

void metrics_write(server_state *s, buffer *out);
