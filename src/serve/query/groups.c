/* The queries `groups` and `group`. */
#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "serve/query/filter.h"
#include "serve/query/group_table.h"

enum { SOURCES_MAX = 10000 };

/* Members are spelled as the archive has them. */
static status describe_group(query *q, const source_group *group, json_object *record, error *err)
{
    record_set_text(record, "name", span_of(group->name));
    json_object *sources = record_add_list(record, "sources"), *missing = record_add_list(record, "missing");
    buffer name = {0};
    status st = OK;
    for (size_t i = 0; st == OK && i < group->count; i++) {
        uint32_t number;
        span member = span_of(group->sources[i]);
        st = q->corpus ? corpus_find_source(q->corpus, member, &number, err) : ERR_NOT_FOUND;
        if (st == OK && (st = corpus_source_name(q->corpus, number, &name, err)) == OK) {
            member = buffer_span(&name);
        } else if (st == ERR_NOT_FOUND) {
            json_object_array_add(missing, record_new_text(member));
            st = OK;
        }
        json_object_array_add(sources, record_new_text(member));
    }
    buffer_free(&name);
    return st;
}

static status describe_groups(query *q, const group_list *groups, json_object *result, error *err)
{
    json_object *list = record_add_list(result, "groups");
    for (size_t i = 0; i < groups->count; i++)
        TRY(describe_group(q, &groups->items[i], record_append(list), err));
    return OK;
}

status query_groups(query *q, params *p, json_object *result, error *err)
{
    TRY(params_end(p, err));
    TRY(session_open_archive(q, err));
    group_list groups;
    status st = groups_read(q->dir, &groups, err);
    if (st == OK)
        st = describe_groups(q, &groups, result, err);
    group_list_free(&groups);
    return st;
}

/* A source must have sent a story, unless it is a member already. */
static status add_members(query *q, const source_group *stored, const char *const *sources, size_t count,
                          source_group *group, json_object *result, error *err)
{
    for (size_t i = 0; i < count; i++) {
        span name = span_trim(span_of(sources[i]));
        if (!stored || !source_group_has(stored, name))
            TRY(filter_find_source(q, name, result, &(uint32_t){0}, err));
        source_group_add(group, name);
    }
    return OK;
}

/* With no sources, the group is to be removed. */
static status plan_group(query *q, span name, const char *const *sources, size_t count, group_list *changed,
                         json_object *result, error *err)
{
    TRY(group_check_name(name, err));
    group_list stored;
    status st = groups_read(q->dir, &stored, err);
    const source_group *old = group_list_find(&stored, name);
    if (st == OK && !count)
        st = filter_find_group(&stored, name, result, &old, err);
    if (st == OK)
        st = add_members(q, old, sources, count, group_list_add(changed, name), result, err);
    group_list_free(&stored);
    return st;
}

status query_group(query *q, params *p, json_object *result, error *err)
{
    span name = span_trim(params_text(p, "name", GROUP_NAME_BYTES_MAX));
    span table = params_text(p, "table", GROUP_TABLE_BYTES_MAX);
    const char **sources = NEW(const char *, SOURCES_MAX);
    size_t count = params_texts(p, "sources", DOCUMENT_LABEL_BYTES_MAX, sources, SOURCES_MAX);
    bool removes = params_flag(p, "remove");

    group_list changed = {0};
    status st = params_end(p, err);
    if (st == OK && ((table.size > 0) + (count > 0) + removes != 1 || (table.size > 0) == (name.size > 0)))
        st = fail(err, ERR_USAGE, "give a \"name\" with \"sources\" or \"remove\", or else a \"table\"");
    if (st == OK)
        st = session_open_archive(q, err);
    if (st == OK)
        st = table.size ? group_table_read(q, table, &changed, result, err)
                        : plan_group(q, name, sources, count, &changed, result, err);
    if (st == OK)
        st = groups_write(q->dir, &changed, err);
    if (st == OK)
        st = describe_groups(q, &changed, result, err);
    group_list_free(&changed);
    free(sources);
    return st;
}
