/* Reads a verb's files to a destination, with progress and refusals on stderr. `learn` and `send` share it.
 */
#pragma once

#include "cli/destination.h"
#include "cli/options/input_options.h"

typedef struct {
    const char *stage; /* What progress calls the work. */
    input_config input;
    const atomic_bool *stop;
    uint64_t refused;      /* Set by the call: input that could not be read as documents. */
    input_account account; /* Likewise. */
} delivery;

/* The files are the operands. Returns once all is acknowledged, or with ERR_STOPPED after a signal. */
status deliver_files(const args *a, delivery *d, destination *to, error *err);
/* The verb's result, once it has printed its summary: a failure if anything was refused. */
status delivery_outcome(uint64_t refused, error *err);
