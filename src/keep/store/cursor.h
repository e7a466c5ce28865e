/* A file that holds one number: how far a reader of the events has got. */
#pragma once

#include "base/error.h"

#include <stdint.h>

#define WEBHOOK_CURSOR_FILE "webhook.seq"
#define BRIDGE_CURSOR_FILE "nats.seq"

/* A file that is not there is ERR_NOT_FOUND, and leaves *seq as it was. */
status cursor_load(const char *path, uint64_t *seq, error *err);
status cursor_save(const char *path, uint64_t seq, error *err);
