/* The options of every verb that reads documents. */
#pragma once

#include "cli/options/args.h"
#include "input/formats/account.h"

#include <stdio.h>

extern const option options_input[]; /* --format, --field, --encoding, --date-order, --calendar */

/* Fills the whole config, which borrows from the arguments. The verb then sets spill_folder, if it has
 * one. Fails with ERR_USAGE. */
status input_options_read(const args *a, input_config *config, error *err);
/* A notice_fn that prints the message. */
void print_input_notice(void *context, const error *why);
void print_account(FILE *to, const input_account *account);
