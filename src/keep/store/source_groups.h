/* Named sets of sources, kept in notes.db as one note for each member. A member is kept by name, so it may be
 * a source that has sent nothing yet. Any process or thread may read or write at any time. */
#pragma once

#include "base/numbering.h"
#include "keep/store/notes.h"

enum { GROUP_NAME_BYTES_MAX = 200, GROUP_TABLE_BYTES_MAX = 1 << 20 };

typedef struct {
    char *name;
    char **sources;
    size_t count, capacity;
    uint64_t name_hash; /* Names are matched by caseless_hash. */
    numbering source_hashes;
} source_group;

/* Start from {0}. */
typedef struct {
    source_group *items; /* Oldest first. */
    size_t count, capacity;
} group_list;

/* NULL if there is none. */
source_group *group_list_find(const group_list *list, span name);
/* Finds the group, or adds an empty one. */
source_group *group_list_add(group_list *list, span name);
/* Unless it is a member already. */
void source_group_add(source_group *group, span member);
bool source_group_has(const source_group *group, span member);
void group_list_remove_first(group_list *list);
void group_list_free(group_list *list);

/* A name has no comma, which parts the two of a comparison, and no line break. */
status group_check_name(span name, error *err);

/* Free the result in either case. */
status groups_read(const char *dir, group_list *out, error *err);
/* Replaces the stored groups of these names, all or none, durably. A group with no sources is removed. */
status groups_write(const char *dir, const group_list *changed, error *err);
