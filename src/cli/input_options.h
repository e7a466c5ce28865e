/* The options of every verb that reads documents. */
#pragma once

#include "cli/args.h"
#include "formats/input.h"

extern const option options_input[]; /* --format, --field, --encoding, --date-order */

/* Fills the whole config, which borrows from the arguments. The verb then sets memory_bytes and
 * spill_folder, if it has them. Fails with ERR_USAGE. */
status input_options_read(const args *a, input_config *config, error *err);
/* A lost_date_fn that prints the message. */
void print_lost_date(void *context, const error *why);
