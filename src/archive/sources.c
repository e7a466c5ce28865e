#include "archive/sources.h"

#include "base/buffer.h"

#include <unicode/ucasemap.h>

enum { FOLDED_GROWTH_MAX = 3 };

static buffer fold_case(span name)
{
    buffer folded = {0};
    size_t room = FOLDED_GROWTH_MAX * name.size + 1;
    UErrorCode code = U_ZERO_ERROR;
    UCaseMap *map = ucasemap_open("", U_FOLD_CASE_DEFAULT, &code);
    int32_t size = ucasemap_utf8FoldCase(map, buffer_extend(&folded, room), (int32_t)room, name.data,
                                         (int32_t)name.size, &code);
    ucasemap_close(map);
    buffer_truncate(&folded, U_SUCCESS(code) ? (size_t)size : 0);
    return folded;
}

static status look_up(connection *c, span name, bool adds, uint32_t *number, error *err)
{
    *number = 0;
    if (name.size == 0)
        return OK;
    buffer folded = fold_case(name);
    sql_value key = sql_text(buffer_span(&folded));
    int64_t found = 0;
    status st = SELECT(c, err, sql_take_numbers, &found, "SELECT number FROM sources WHERE folded = ?", key);
    if (st == OK && !found && adds)
        st = SELECT(c, err, sql_take_numbers, &found,
                    "INSERT INTO sources VALUES (NULL, ?, ?) RETURNING number", sql_text(name), key);
    buffer_free(&folded);
    *number = (uint32_t)found;
    return st;
}

status sources_find(connection *c, span name, uint32_t *number, error *err)
{
    return look_up(c, name, false, number, err);
}

status sources_intern(connection *c, span name, uint32_t *number, error *err)
{
    return look_up(c, name, true, number, err);
}
