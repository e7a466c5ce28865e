/* A member's note has the group's name as its value. Its key is that name's caseless key, a newline, and the
 * source. */
#include "keep/store/source_groups.h"

#include "base/memory.h"
#include "base/scan.h"
#include "input/text/caseless.h"
#include "keep/store/sql.h"

source_group *group_list_find(const group_list *list, span name)
{
    uint64_t hash = caseless_hash(name);
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].name_hash == hash)
            return &list->items[i];
    return NULL;
}

source_group *group_list_add(group_list *list, span name)
{
    source_group *found = group_list_find(list, name);
    if (found)
        return found;
    RESERVE(list->items, list->capacity, list->count + 1);
    list->items[list->count] =
        (source_group){.name = memory_printf("%.*s", SPAN_ARGS(name)), .name_hash = caseless_hash(name)};
    return &list->items[list->count++];
}

void source_group_add(source_group *group, span member)
{
    if (numbering_add(&group->source_hashes, caseless_hash(member)) < group->count)
        return;
    RESERVE(group->sources, group->capacity, group->count + 1);
    group->sources[group->count++] = memory_printf("%.*s", SPAN_ARGS(member));
}

bool source_group_has(const source_group *group, span member)
{
    return numbering_find(&group->source_hashes, caseless_hash(member)) != NUMBER_NONE;
}

static void source_group_free(source_group *group)
{
    for (size_t i = 0; i < group->count; i++)
        free(group->sources[i]);
    free(group->sources);
    free(group->name);
    numbering_free(&group->source_hashes);
}

void group_list_remove_first(group_list *list)
{
    source_group_free(list->items);
    memmove(list->items, list->items + 1, --list->count * sizeof *list->items);
}

void group_list_free(group_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        source_group_free(&list->items[i]);
    free(list->items);
    *list = (group_list){0};
}

status group_check_name(span name, error *err)
{
    if (name.size > GROUP_NAME_BYTES_MAX)
        return fail(err, ERR_TOO_LARGE, "a group's name is %zu bytes; the limit is %d", name.size,
                    GROUP_NAME_BYTES_MAX);
    if (span_count(name, ',') || span_count(name, '\n') || span_count(name, '\0'))
        return fail(err, ERR_USAGE, "the group's name \"%.*s\" has a comma or a line break", SPAN_ARGS(name));
    return OK;
}

status groups_read(const char *dir, group_list *out, error *err)
{
    *out = (group_list){0};
    note_list members;
    status st = notes_read(dir, NOTE_GROUP_MEMBER, &members, err);
    for (size_t i = 0; i < members.count; i++) {
        span key = span_of(members.items[i].key);
        span_split(&key, '\n');
        source_group_add(group_list_add(out, span_of(members.items[i].value)), key);
    }
    note_list_free(&members);
    return st;
}

static status replace(sqlite3 *db, const source_group *group, error *err)
{
    buffer folded = caseless_key(span_of(group->name));
    sql_value kind = sql_number(NOTE_GROUP_MEMBER), prefix = sql_text(buffer_span(&folded));
    status st = SQL_CHANGE(
        db, err, "DELETE FROM notes WHERE kind = ?1 AND key > ?2 || char(10) AND key < ?2 || char(11)", kind,
        prefix);
    for (size_t i = 0; st == OK && i < group->count; i++)
        st = SQL_CHANGE(db, err, "INSERT INTO notes VALUES (?1, ?2 || char(10) || ?3, ?4)", kind, prefix,
                        sql_text(span_of(group->sources[i])), sql_text(span_of(group->name)));
    buffer_free(&folded);
    return st;
}

static status replace_all(sqlite3 *db, const group_list *changed, error *err)
{
    TRY(database_run(db, "BEGIN IMMEDIATE", err));
    for (size_t i = 0; i < changed->count; i++)
        TRY(replace(db, &changed->items[i], err));
    int64_t members;
    TRY(SQL_SELECT(db, err, sql_take_numbers, &members, "SELECT count(*) FROM notes WHERE kind = ?",
                   sql_number(NOTE_GROUP_MEMBER)));
    if (members > NOTES_MAX)
        return fail(err, ERR_TOO_LARGE, "the groups would have %lld members in all; the limit is %d",
                    (long long)members, NOTES_MAX);
    return database_run(db, "COMMIT", err);
}

status groups_write(const char *dir, const group_list *changed, error *err)
{
    sqlite3 *db;
    TRY(database_open(dir, &notes_schema, DATABASE_WRITE, &db, err));
    status st = replace_all(db, changed, err);
    database_close(db); /* Rolls back whatever was not committed. */
    return st;
}
