/* For the verbs that run an engine until it has learned all that it holds. */
#pragma once

#include "engine/engine.h"

/* Shows progress meanwhile, and frees the engine. Once `stop` is set, long work is saved for the next run. */
status run_to_end(engine *e, const atomic_bool *stop, error *err);

/* Returns once the folder's requests are carried out and no replay is left: by an engine of its own, or by
 * waiting for the one that has the folder. */
status run_pending_work(const engine_config *config, const atomic_bool *stop, error *err);
