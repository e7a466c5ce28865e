/* A file of NAME = VALUE lines, with blank lines and # comments between them. */
#pragma once

#include "base/error.h"

typedef status setting_fn(void *context, const char *name, const char *value, error *err);

/* Names arrive in lower case with '-' for '_', and values without their quotes. Stops at the first failure,
 * and adds its line to the message. */
status settings_file_read(const char *path, setting_fn *take, void *context, error *err);
