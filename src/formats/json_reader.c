/* Top-level objects are delimited here, so that a damaged one costs no other and an array of any size
 * streams. json-c then parses each. */
#include "formats/json_record.h"
#include "formats/readers.h"

typedef enum { EXTENT_WHOLE, EXTENT_BROKEN, EXTENT_TOO_DEEP, EXTENT_TOO_LARGE } extent_kind;

typedef struct {
    extent_kind kind;
    size_t size;
} extent;

typedef struct {
    stream *in;
    collector *collector;
    json_records *records;
    json_tokener *tokener;
    bool in_array;
    size_t indent; /* Of the value in hand. */
} json_reader;

/* Moves past the string whose opening quote is before *at. False if the line ends first. */
static bool pass_string(stream *in, size_t *at)
{
    for (span window; *at < (window = stream_need(in, *at + 1)).size && *at <= RECORD_BYTES_MAX;) {
        span rest = span_after(window, *at), inside = span_before(rest, span_find_byte(rest, '"'));
        if (span_find_byte(inside, '\n') < inside.size)
            return false;
        *at += inside.size;
        if (inside.size == rest.size)
            continue;
        size_t backslashes = 0;
        while (window.data[*at - 1 - backslashes] == '\\')
            backslashes++;
        ++*at;
        if (backslashes % 2 == 0)
            return true;
    }
    return false;
}

/* Finds the end of the value that begins the window. A brace that begins a line where no value can be is the
 * next record, after a line that was cut short. */
static extent measure_value(stream *in)
{
    size_t at = 0, depth = 0, values = 0;
    char before = '\0';
    for (span window; at < (window = stream_need(in, at + 1)).size;) {
        char c = window.data[at++];
        if (c == '{' && depth && window.data[at - 2] == '\n' && !strchr("[,:", before))
            break;
        bool whole = c != '"' || pass_string(in, &at);
        if (at > RECORD_BYTES_MAX || (values += c == ',' || c == '{') > JSON_VALUES_MAX)
            return (extent){EXTENT_TOO_LARGE, at};
        if (!whole)
            break;
        if ((c == '{' || c == '[') && ++depth > JSON_DEPTH_MAX)
            return (extent){EXTENT_TOO_DEEP, at};
        if (depth ? (c == '}' || c == ']') && --depth == 0 : c == ',' || c == ']' || c == '\n')
            return (extent){EXTENT_WHOLE,
                            at - (c != '}' && !strchr("[{", stream_window(in).data[0]) && at > 1)};
        if (!is_blank(c))
            before = c;
    }
    return (extent){EXTENT_BROKEN, at};
}

/* Finds the next record after a damaged one: on the next line, or at the next brace as far in as its own. */
static void skip_damaged(json_reader *r)
{
    span window = stream_window(r->in);
    bool indented = span_is(span_trim(span_split(&window, '\n')), "{") && r->indent;
    bool spread = indented || span_starts(stream_window(r->in), "{\n");
    stream_skip_line(r->in);
    while (spread && (window = stream_need(r->in, r->indent + 1)).size) {
        span start = span_skip_blanks(span_before(window, r->indent + 1));
        if (span_starts(start, "{") || span_starts(start, "]"))
            return;
        stream_skip_line(r->in);
    }
}

static status explain(json_reader *r, extent e, error *why)
{
    if (e.kind == EXTENT_TOO_DEEP)
        return fail(why, ERR_TOO_LARGE, "the JSON is nested deeper than the limit of %d", JSON_DEPTH_MAX);
    if (e.kind == EXTENT_TOO_LARGE)
        return fail(why, ERR_TOO_LARGE,
                    "the JSON object is past the limit of %d MiB or %d values; write many documents as JSON "
                    "Lines or as one array",
                    RECORD_BYTES_MAX >> 20, JSON_VALUES_MAX);
    if (span_at(stream_window(r->in), 0) != '{')
        return fail(why, ERR_INVALID, "expected a JSON object, such as {\"text\": \"...\"}");
    if (e.kind == EXTENT_BROKEN)
        return fail(why, ERR_INVALID, "invalid JSON: the object or a string in it is not closed");
    return fail(why, ERR_INVALID, "invalid JSON: %s",
                json_tokener_error_desc(json_tokener_get_error(r->tokener)));
}

static status read_value(json_reader *r, error *err)
{
    uint64_t line = stream_line_number(r->in);
    bool is_object = span_at(stream_window(r->in), 0) == '{';
    extent e = is_object || r->in_array ? measure_value(r->in) : (extent){EXTENT_BROKEN, 0};
    span value = span_before(stream_window(r->in), e.size);
    json_tokener_reset(r->tokener);
    json_object *object = is_object && e.kind == EXTENT_WHOLE
                              ? json_tokener_parse_ex(r->tokener, value.data, (int)value.size)
                              : NULL;
    if (object) {
        stream_consume(r->in, e.size);
        status st = json_records_add(r->records, object, line, err);
        json_object_put(object);
        return st;
    }
    error why;
    explain(r, e, &why);
    if (r->in->failure.code == OK || e.size < stream_window(r->in).size)
        collector_refuse(r->collector, line, &why);
    if (e.kind == EXTENT_WHOLE && (r->in_array || !span_count(value, '\n')))
        stream_consume(r->in, e.size);
    else
        skip_damaged(r);
    return OK;
}

/* An array of documents, rather than a stray line such as [1, 2]. */
static bool opens_array(stream *in)
{
    size_t at = 1;
    while (at < STREAM_BLOCK_BYTES && is_blank(span_at(stream_need(in, at + 1), at)))
        at++;
    char first = span_at(stream_window(in), at);
    return first == '{' || first == ']' || at > 1;
}

/* Passes over what lies between records. False at the end. */
static bool find_value(json_reader *r)
{
    r->indent = 0;
    for (span window; (window = stream_need(r->in, 1)).size;) {
        char c = window.data[0];
        if (c == '\xef' && span_starts(stream_need(r->in, 3), "\ufeff")) { /* Files were joined. */
            stream_consume(r->in, 3);
            continue;
        }
        if (r->in_array ? c == ']' : c == '[' && opens_array(r->in))
            r->in_array = !r->in_array;
        else if (!is_blank(c) && c != ',' && c != '\x1e' && c != '\x1a')
            return true;
        r->indent = c == '\n' ? 0 : r->indent + (r->indent < STREAM_BLOCK_BYTES);
        stream_consume(r->in, 1);
    }
    return false;
}

status read_json(stream *in, collector *c, const char *base_url, error *err)
{
    json_reader r = {in, c, json_records_new(c, base_url),
                     .tokener = json_tokener_new_ex(JSON_DEPTH_MAX + 1)};
    status st = OK;
    while (st == OK && find_value(&r))
        st = read_value(&r, err);
    if (st == OK && r.in_array && in->failure.code == OK)
        st = fail(err, ERR_INVALID, "the JSON array is not closed; the file may be cut short");
    json_tokener_free(r.tokener);
    json_records_free(r.records);
    return st;
}
