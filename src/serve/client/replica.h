/* Keeps a file equal to an engine's current snapshot. */
#pragma once

#include "serve/client/channel.h"

/* As subscriber_download. */
status replica_update(channel *c, const char *path, uint64_t *number, uint64_t *received_bytes, error *err);
