#include "serve/export/csv.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "base/utf8.h"

void csv_write_head(sink *s, const char *const *columns)
{
    for (; *columns; columns++) {
        put_bytes(s, *columns, strcspn(*columns, "="));
        put_bytes(s, columns[1] ? "," : "\n", 1);
    }
}

/* Always quoted, so that a spreadsheet which parts cells at semicolons cannot start one in mid-text. */
static void write_text(sink *s, span typed)
{
    char *disarmed = COPY(typed.data, typed.size);
    utf8_disarm_overrides(disarmed, typed.size);
    span text = {disarmed, typed.size};
    size_t first = 0;
    while (first < text.size && (unsigned char)text.data[first] <= ' ')
        first++;
    put_bytes(s, "\"'", first < text.size && strchr("=+-@", text.data[first]) ? 2 : 1);
    for (size_t i = 0; i < text.size; i++) {
        unsigned char c = (unsigned char)text.data[i];
        bool wide_control = c == 0xc2 && i + 1 < text.size && (unsigned char)text.data[i + 1] < 0xa0;
        i += wide_control;
        if (c == '"')
            put_bytes(s, "\"", 1);
        put_bytes(s, c < ' ' || c == 0x7f || wide_control ? " " : &text.data[i], 1);
    }
    put_bytes(s, "\"", 1);
    free(disarmed);
}

static const char *separator_for(json_object *list)
{
    for (size_t i = 0; i < json_object_array_length(list); i++)
        if (span_count(record_value_text(json_object_array_get_idx(list, i)), ' '))
            return "; ";
    return " ";
}

static void write_cell(sink *s, json_object *value)
{
    if (json_object_is_type(value, json_type_array)) {
        buffer joined = {0};
        const char *separator = separator_for(value);
        for (size_t i = 0; i < json_object_array_length(value); i++) {
            span item = record_value_text(json_object_array_get_idx(value, i));
            buffer_printf(&joined, "%s%.*s", i ? separator : "", SPAN_ARGS(item));
        }
        write_text(s, buffer_span(&joined));
        buffer_free(&joined);
        return;
    }
    span text = record_value_text(value);
    if (json_object_is_type(value, json_type_string))
        write_text(s, text);
    else
        put_bytes(s, text.data, text.size);
}

static json_object *field_of(json_object *record, const char *column)
{
    const char *path = strchr(column, '=');
    if (!path)
        return json_object_object_get(record, column);
    for (span rest = span_of(path + 1); record && rest.size;) {
        span part = span_split(&rest, '.');
        char *name = memory_printf("%.*s", SPAN_ARGS(part));
        record = json_object_object_get(record, name);
        free(name);
    }
    return record;
}

void csv_write_row(sink *s, const char *const *columns, json_object *record)
{
    for (; *columns; columns++) {
        write_cell(s, field_of(record, *columns));
        put_bytes(s, columns[1] ? "," : "\n", 1);
    }
}
