#include "base/record.h"

#include "base/calendar.h"

#include <math.h>
#include <stdio.h>

enum { DEPTH_MAX = 8 };

json_object *record_parse(span text)
{
    json_tokener *parser = json_tokener_new_ex(DEPTH_MAX);
    json_tokener_set_flags(parser, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    json_object *value = text.size ? json_tokener_parse_ex(parser, text.data, (int)text.size) : NULL;
    json_tokener_free(parser);
    if (json_object_is_type(value, json_type_object))
        return value;
    json_object_put(value);
    return NULL;
}

span record_json(json_object *record)
{
    span text;
    text.data = json_object_to_json_string_length(record, JSON_C_TO_STRING_NOSLASHESCAPE, &text.size);
    return text;
}

json_object *record_new_text(span text)
{
    return text.size ? json_object_new_string_len(text.data, (int)text.size) : NULL;
}

json_object *record_new_number(double value)
{
    if (!isfinite(value))
        return NULL;
    char text[32];
    double scale = fabs(value) < 0.01 ? 1e6 : 1e4;
    value = round(value * scale) / scale + 0.0; /* The sum turns -0 into 0. */
    snprintf(text, sizeof text, "%.15g", value);
    return json_object_new_double_s(value, text);
}

void record_set_text(json_object *record, const char *name, span text)
{
    json_object_object_add(record, name, record_new_text(text));
}

void record_set_time(json_object *record, const char *name, int64_t time_s)
{
    time_text time = time_format(time_s);
    record_set_text(record, name, span_of(time.text));
}

void record_set_integer(json_object *record, const char *name, int64_t value)
{
    json_object_object_add(record, name, json_object_new_int64(value));
}

void record_set_number(json_object *record, const char *name, double value)
{
    json_object_object_add(record, name, record_new_number(value));
}

void record_set_flag(json_object *record, const char *name, bool value)
{
    json_object_object_add(record, name, json_object_new_boolean(value));
}

json_object *record_add_list(json_object *record, const char *name)
{
    json_object *list = json_object_new_array();
    json_object_object_add(record, name, list);
    return list;
}

json_object *record_append(json_object *list)
{
    json_object *record = json_object_new_object();
    json_object_array_add(list, record);
    return record;
}

span record_value_text(json_object *value)
{
    if (json_object_is_type(value, json_type_string))
        return (span){json_object_get_string(value), (size_t)json_object_get_string_len(value)};
    return span_of(value ? json_object_get_string(value) : "");
}

span record_text(json_object *record, const char *name)
{
    return record_value_text(json_object_object_get(record, name));
}

int64_t record_integer(json_object *record, const char *name)
{
    return json_object_get_int64(json_object_object_get(record, name));
}

double record_number(json_object *record, const char *name)
{
    return json_object_get_double(json_object_object_get(record, name));
}

bool record_flag(json_object *record, const char *name)
{
    return json_object_get_boolean(json_object_object_get(record, name));
}

size_t record_count(json_object *record, const char *name)
{
    json_object *list = json_object_object_get(record, name);
    return json_object_is_type(list, json_type_array) ? json_object_array_length(list) : 0;
}

json_object *record_item(json_object *record, const char *name, size_t index)
{
    return index < record_count(record, name)
               ? json_object_array_get_idx(json_object_object_get(record, name), index)
               : NULL;
}
