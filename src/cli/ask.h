/* Runs a query for a verb, and prints its answer. */
#pragma once

#include "base/codec.h"
#include "cli/args.h"

#include <json.h>

enum { ASK_OPERANDS_MAX = 3 };

typedef struct {
    const char *query;
    const char *operands[ASK_OPERANDS_MAX]; /* The parameters that the operands stand for. */
    const option *options;                  /* Those that are given become parameters, with '_' for '-'. */
    void (*show)(json_object *answer);      /* Prints it for people. */
    const char *lines; /* With --json, the list whose items are the lines. NULL for the whole answer. */
} question;

status ask(const args *a, const question *asked, error *err);

/* The same in steps, for a verb that has more to do. The caller releases the parameters and the answer, which
 * is NULL after a failure. */
json_object *ask_params(const args *a, const question *asked);
status ask_query(const args *a, const question *asked, json_object *params, json_object **answer, error *err);
void ask_print(const args *a, const question *asked, json_object *answer);

sink sink_to_stdout(void);
