#include "input/formats/json/json_extent.h"

#include "input/formats/records/fields.h"

enum { LIST_BYTES_MAX = 4 << 20 }; /* A longer list of documents is read one by one. */

typedef struct {
    stream *in;
    json_extent extent;
    size_t at, depth, arrays, values;
    size_t string_at, string_end; /* The last string, which may be a name. */
    size_t list_at, list_depth;   /* The open list of documents. */
    bool in_string;
    char before; /* The last byte that was not blank. */
} scanner;

/* Moves through a string, as far as a quote or the end of the window. False if the line ends first. */
static bool scan_string(scanner *s, span rest)
{
    span inside = span_before(rest, span_find_byte(rest, '"'));
    size_t line_end = span_find_byte(inside, '\n'), backslashes = 0;
    s->at += line_end;
    if (line_end < inside.size)
        return false;
    while (backslashes < inside.size && inside.data[inside.size - 1 - backslashes] == '\\')
        backslashes++;
    s->string_end = s->at;
    s->in_string = backslashes % 2 || inside.size == rest.size;
    s->at += backslashes % 2 || inside.size < rest.size;
    return true;
}

static void scan_bracket(scanner *s, char c)
{
    if (c == '[' && !s->arrays++ && s->before == ':' && !s->extent.too_large && !s->extent.too_deep) {
        span name = span_after(span_before(stream_window(s->in), s->string_end), s->string_at);
        s->list_at = s->at;
        s->list_depth = span_among(name, JSON_LIST_NAMES) >= 0 ? s->depth : 0;
    }
    if (c == ']' && s->arrays && !--s->arrays)
        s->list_depth = 0;
    if (c == '{' || c == '[')
        s->extent.too_deep |= ++s->depth > JSON_DEPTH_MAX;
    else
        s->depth--;
}

/* Takes one byte outside strings. False if the value ends with it, or before it. */
static bool scan_byte(scanner *s, span window)
{
    char c = window.data[s->at];
    bool past_limit = s->extent.too_deep || s->extent.too_large;
    /* A brace that begins a line where no value can be is the next record. */
    if (c == '{' && s->at && window.data[s->at - 1] == '\n' && (past_limit || !strchr("[,:", s->before)))
        return false;
    if (!s->depth && s->at && (c == ',' || c == ']' || c == '}' || c == ':' || c == '\n')) {
        s->extent.closed = true;
        return false;
    }
    s->at++;
    s->values += c == ',' || c == '{' || c == '[';
    if ((s->in_string = c == '"'))
        s->string_at = s->at;
    if (c == '{' || c == '[' || (s->depth && (c == '}' || c == ']'))) {
        scan_bracket(s, c);
        s->extent.closed = !s->depth;
    }
    if (!is_blank(c))
        s->before = c;
    return !s->extent.closed;
}

json_extent json_measure(stream *in, size_t depth)
{
    scanner s = {in, .depth = depth, .arrays = depth};
    for (bool more = true; more;) {
        span window = stream_window(in);
        if (s.at >= window.size && s.at >= (window = stream_need(in, s.at + 1)).size)
            break;
        more = s.in_string ? scan_string(&s, span_after(window, s.at)) : scan_byte(&s, window);
        if (s.list_depth && !s.extent.too_deep && (s.at > LIST_BYTES_MAX || s.values > JSON_VALUES_MAX))
            return (json_extent){.size = s.list_at, .list_depth = s.list_depth};
        s.extent.too_large |= s.at > RECORD_BYTES_MAX || s.values > JSON_VALUES_MAX;
        if ((s.extent.too_large || s.extent.too_deep) && s.at > STREAM_BLOCK_BYTES) {
            stream_consume(in, s.at - 2);
            s.at = 2;
        }
    }
    s.extent.size = s.at;
    return s.extent;
}
