/* Which settings of a JetStream stream would drop a message that it has acknowledged. */
#pragma once

#include "base/error.h"

#include <nats/nats.h>

/* Fails with ERR_USAGE, naming the setting and what to put in its place. */
status retention_check(const jsStreamConfig *stream, error *err);
