/* Runs a query for a verb, and prints its answer. */
#pragma once

#include "base/codec.h"
#include "cli/options/args.h"

#include "serve/query/query.h"

enum { ASK_OPERANDS_MAX = 3 };

typedef struct {
    const char *query;
    const char *operands[ASK_OPERANDS_MAX]; /* The parameters that the operands stand for. */
    const option *options;                  /* Those that are given become parameters, with '_' for '-'. */
    void (*show)(json_object *answer);      /* Prints it for people. */
    const char *lines; /* With --json, the list whose items are the lines. NULL for the whole answer. */
    bool filters;      /* The verb has options_filter, which become parameters too. */
    bool csv;          /* The verb has options_csv, and the query a table in serve/export/query_csv.c. */
    bool paged;        /* The query pages `lines`. They are printed as they come, however many there are. */
    query_row_fn
        *show_row; /* Prints one of them for people, given its context. If NULL, `show` gets them all. */
    void *row_context;
} question;

extern const option options_stories[]; /* --since, --until, --source, --group */
extern const option options_filter[];  /* Those, and --originals */
extern const option options_csv[];     /* --csv */

status ask(const args *a, const question *asked, error *err);
/* The same with parameters of the verb's making, which it takes over. */
status ask_with(const args *a, const question *asked, json_object *params, error *err);

/* The same in steps, for a verb that has more to do. The caller releases the parameters and the answer, which
 * is NULL after a failure. */
json_object *ask_params(const args *a, const question *asked);
/* Adds the operands from the `first` on to a list. */
void ask_add_operands(const args *a, size_t first, json_object *list);
status ask_query(const args *a, const question *asked, json_object *params, json_object **answer, error *err);
void ask_print(const args *a, const question *asked, json_object *answer);

/* Whether the answer will be laid out by `show`, not as JSON or CSV. */
bool ask_is_for_people(const args *a, const question *asked);

sink sink_to_stdout(void);
