/* The one table of queries, which the command line, HTTP and the wire all call. A query takes a JSON object
 * and gives one; docs/queries.md has their fields. Queries read only files, so they need no engine. */
#pragma once

#include "base/error.h"
#include "keep/store/snapshot_cache.h"

#include <json.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct query query;

/* Cannot fail: files are opened when a query needs them, and a newer snapshot is taken up as it appears.
 * One thread at a time. */
query *query_open(const char *dir);
void query_close(query *q); /* NULL is fine. */
/* Before the first query. The cache is borrowed. */
void query_share_snapshots(query *q, snapshot_cache *shared);

/* `given`, the parameters, stays the caller's, and may be NULL. A number or a flag may be given as text, as
 * in a URL. The caller releases *result with json_object_put. After a failure it is NULL, or an object with
 * more to say, such as `suggestions` for an unknown word. ERR_USAGE: no such query, or a wrong parameter.
 * ERR_NOT_FOUND: no such word or sense, or no model yet. */
status query_run(query *q, const char *name, json_object *given, json_object **result, error *err);

/* Once *cancelled is true, a long query gives up with ERR_STOPPED. The flag is borrowed, and may be NULL. */
void query_set_cancel(query *q, const atomic_bool *cancelled);

/* The row is lent. A failure ends the query, and is passed on. */
typedef status query_row_fn(void *user, json_object *row, error *err);
/* Queries that page their rows then hand over all of them one by one, and leave the answer's list empty. */
void query_set_row_sink(query *q, query_row_fn *take, void *user);

/* Fails as a query would if there is no model, or if it has no words. */
status query_check(query *q, error *err);

/* The queries' names in turn, then NULL. */
const char *query_nth_name(size_t n);
/* Whether it changes the folder, so that HTTP must ask for POST. */
bool query_writes(const char *name);
