/* Walks the top level of a file of JSON, and has json-c parse one object at a time. */
#include "input/formats/json/json_extent.h"
#include "input/formats/json/json_frame.h"
#include "input/formats/readers/readers.h"

typedef struct {
    stream *in;
    collector *collector;
    json_records *records;
    json_tokener *tokener;
    bool in_array;
    size_t list_depth; /* The objects that are open around the array. */
    size_t indent;     /* Of the value in hand. */
} json_reader;

/* Finds the next record after a damaged one: on the next line, or at the next brace as far in as its own. */
static void skip_damaged(json_reader *r)
{
    span window = stream_window(r->in);
    bool spread = span_is(span_trim(span_split(&window, '\n')), "{");
    stream_skip_line(r->in);
    while (spread && (window = stream_need(r->in, r->indent + 1)).size) {
        span start = span_skip_blanks(span_before(window, r->indent + 1));
        if (span_starts(start, "{") || span_starts(start, "]"))
            return;
        stream_skip_line(r->in);
    }
}

static status parse_object(json_reader *r, bool is_object, json_extent e, json_object **out, error *err)
{
    if (!is_object)
        return fail(err, ERR_INVALID, "expected a JSON object, such as {\"text\": \"...\"}");
    if (e.too_deep)
        return fail(err, ERR_TOO_LARGE, "the JSON is nested deeper than the limit of %d", JSON_DEPTH_MAX);
    if (e.too_large)
        return fail(err, ERR_TOO_LARGE, "the JSON object is past the limit of %d MiB or %d values",
                    RECORD_BYTES_MAX >> 20, JSON_VALUES_MAX);
    if (!e.closed)
        return fail(err, ERR_INVALID, "invalid JSON: the object or a string in it is not closed");
    json_tokener_reset(r->tokener);
    if ((*out = json_tokener_parse_ex(r->tokener, stream_window(r->in).data, (int)e.size)))
        return OK;
    return fail(err, ERR_INVALID, "invalid JSON: %s",
                json_tokener_error_desc(json_tokener_get_error(r->tokener)));
}

static status read_value(json_reader *r, error *err)
{
    uint64_t line = stream_line_number(r->in);
    bool is_object = span_at(stream_window(r->in), 0) == '{';
    json_extent e = is_object || r->in_array ? json_measure(r->in, 0) : (json_extent){0};
    if (e.list_depth) {
        stream_consume(r->in, e.size);
        r->in_array = true;
        r->list_depth += e.list_depth;
        return OK;
    }
    json_object *object = NULL;
    error why;
    status st = OK;
    if (parse_object(r, is_object, e, &object, &why) == OK)
        st = json_records_add(r->records, object, line, r->list_depth > 0, err);
    else if (e.closed || r->in->failure.code == OK || e.size < stream_window(r->in).size)
        collector_refuse(r->collector, line, &why);
    /* A faulty value that runs over lines may have swallowed good records. */
    bool one_line = !span_count(span_before(stream_window(r->in), object ? 0 : e.size), '\n');
    if (e.too_deep || e.too_large || (e.closed && (r->in_array || one_line)))
        stream_consume(r->in, e.size);
    else
        skip_damaged(r);
    json_object_put(object);
    return st;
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
        if (r->list_depth && !r->in_array) {
            stream_consume(r->in, json_measure(r->in, r->list_depth).size);
            r->list_depth = 0;
        }
    }
    return false;
}

status read_json(stream *in, collector *c, const char *base_url, error *err)
{
    json_reader r = {in, c, json_records_new(c, base_url),
                     .tokener = json_tokener_new_ex(JSON_DEPTH_MAX + 1)};
    status st = c->name ? json_frame_read(in, c, r.records, err) : OK;
    while (st == OK && find_value(&r))
        st = read_value(&r, err);
    if (st == OK && r.in_array && in->failure.code == OK)
        st = fail(err, ERR_INVALID, "the JSON array is not closed; the file may be cut short");
    json_tokener_free(r.tokener);
    json_records_free(r.records);
    return st;
}
