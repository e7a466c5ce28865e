/* The options of the verbs that run an engine, and of those that talk to one. */
#pragma once

#include "cli/options/args.h"
#include "engine/engine.h"

extern const option options_workers[]; /* --workers */
extern const option options_engine[];  /* --memory, --half-life, --period, --seed and the like */
extern const option options_connect[]; /* --connect, --key, --server-key */

unsigned workers_of(const args *a);
unsigned workers_available(void);
/* For a verb with options_dir, options_workers, options_engine and options_alerts. It borrows from `a`. */
status engine_config_of(const args *a, engine_config *out, error *err);
/* For a verb with options_dir and options_connect. It borrows from `a`, and has no timeout. */
address address_of(const args *a);
/* Says so on stderr if the address is a folder that no engine serves yet. */
void note_absent_engine(const address *to);
