/* `learn --vectors`: senses from an embedding that was learned elsewhere. */
#pragma once

#include "cli/options/args.h"

extern const option options_vectors[];

/* For a verb that also has options_json and those of engine_config_of. */
status learn_vectors(const args *a, error *err);
