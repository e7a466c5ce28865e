/* The few threads that run HTTP's queries, below the engine's priority. However many clients ask at once,
 * queries take no more cores or memory than these do. */
#pragma once

#include "base/error.h"

#include <json.h>

typedef struct clerks clerks;

/* `dir` is borrowed. Free the result in any case. */
status clerks_start(const char *dir, clerks **out, error *err);
/* Lets the running queries end. Those that wait, and any later ones, fail with ERR_STOPPED. NULL is fine. */
void clerks_stop(clerks *c);
/* Once they are stopped and nobody asks any more. NULL is fine. */
void clerks_free(clerks *c);

/* As query_run, from any thread. Callers are served in turn. */
status clerks_ask(clerks *c, const char *name, json_object *params, json_object **result, error *err);
