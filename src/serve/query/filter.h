/* The stories that a query is asked about: the parameters `since`, `until`, `source`, `group` and
 * `originals`. Sources and groups may be lists, and add up. Repeats count unless `originals` is set, so that
 * a count is what a plain scan of the stories would give. */
#pragma once

#include "keep/store/source_groups.h"
#include "serve/query/session.h"

enum { FILTER_NAMES_MAX = 256 }; /* Sources, and groups. */

/* Start from {0}, and free `numbers`. */
typedef struct {
    uint32_t *numbers; /* Rising. Never NULL after a call that adds to the set, even if it added none. */
    size_t count, capacity;
} source_set;

typedef struct {
    story_filter stories; /* Its time is set by filter_read, and its sources by filter_resolve. */
    source_set sources;
    const char *source_names[FILTER_NAMES_MAX], *group_names[FILTER_NAMES_MAX];
    size_t source_count, group_count;
} filter;

/* Among the query's other parameters, before the session begins. Nothing needs freeing yet. */
void filter_read(params *p, filter *out);
/* Once the session has begun. An unknown name is ERR_NOT_FOUND, with near ones in the message and in the
 * result's `suggestions`. Free the filter in either case. */
status filter_resolve(query *q, filter *f, json_object *result, error *err);
void filter_free(filter *f);

bool filter_names_group(const filter *f, const source_group *group);
/* Adds `since` and `until`, which are null where the time is open. */
void filter_describe_time(time_range within, json_object *record);

/* These two fail as filter_resolve does. */
status filter_find_source(query *q, span name, json_object *result, uint32_t *number, error *err);
status filter_find_group(const group_list *groups, span name, json_object *result, const source_group **out,
                         error *err);

/* Adds those of the group's sources that the archive has. */
status source_set_add_group(source_set *set, corpus *c, const source_group *group, error *err);
bool source_set_has(const source_set *set, uint32_t number);
