/* The engine's counters in Prometheus's text format. */
#pragma once

#include "http/site.h"

#define METRICS_TYPE "text/plain; version=0.0.4; charset=utf-8"

void metrics_write(site *s, buffer *out);
