#include "keep/archive/sources.h"

#include "input/text/caseless.h"

static status look_up(connection *c, span name, bool adds, uint32_t *number, error *err)
{
    *number = 0;
    if (name.size == 0)
        return OK;
    buffer folded = caseless_key(name);
    sql_value key = sql_blob(buffer_span(&folded));
    int64_t found = 0;
    status st = SELECT(c, err, sql_take_numbers, &found, "SELECT number FROM sources WHERE folded = ?", key);
    if (st == OK && !found && adds)
        st = SELECT(c, err, sql_take_numbers, &found,
                    "INSERT INTO sources VALUES (NULL, ?, ?) RETURNING number", sql_blob(name), key);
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
