#include "input/formats/json/json_frame.h"

#include "base/hash.h"
#include "base/memory.h"
#include "input/formats/json/json_extent.h"

enum { HEAD_BYTES = 1 << 20, CELLS_MAX = 1 << 24 };

typedef enum { ORIENT_NONE, ORIENT_COLUMNS, ORIENT_INDEX } orientation;

static void pass_blanks(stream *in)
{
    for (span window; (window = stream_need(in, 1)).size && is_blank(window.data[0]);)
        stream_consume(in, window.size - span_skip_blanks(window).size);
}

static bool take_mark(stream *in, char mark)
{
    pass_blanks(in);
    bool found = span_at(stream_window(in), 0) == mark;
    stream_consume(in, found);
    return found;
}

/* Replaces `out` with the next value as it is written. */
static bool take_value(stream *in, buffer *out)
{
    pass_blanks(in);
    json_extent e = json_measure(in, 0);
    buffer_truncate(out, 0);
    if (!e.closed || e.too_deep || e.too_large || e.list_depth)
        return false;
    buffer_append(out, stream_window(in).data, e.size);
    stream_consume(in, e.size);
    return true;
}

static bool take_key(stream *in, buffer *out)
{
    return take_value(in, out) && span_starts(buffer_span(out), "\"") && take_mark(in, ':');
}

/* A row goes by a number, a date or an address. */
static bool is_row_label(span key)
{
    return key.size && strpbrk(key.data, "0123456789/") != NULL;
}

/* A record may also begin with a nested object, but its next member is then unlike that one. */
static orientation orientation_of(span head)
{
    memory_stream memory = stream_of(head);
    stream *in = &memory.stream;
    buffer outer = {0}, inner = {0}, other = {0};
    bool fits = take_mark(in, '{') && take_key(in, &outer) && take_mark(in, '{') && take_key(in, &inner);
    orientation found = !fits                               ? ORIENT_NONE
                        : is_row_label(buffer_span(&inner)) ? ORIENT_COLUMNS
                        : is_row_label(buffer_span(&outer)) ? ORIENT_INDEX
                                                            : ORIENT_NONE;
    while (found && take_value(in, &other) && take_mark(in, ',') && take_key(in, &other)) {
    }
    if (found && take_mark(in, '}') && take_mark(in, ',') && take_key(in, &other) &&
        !(take_mark(in, '{') && take_key(in, &other) &&
          (found == ORIENT_INDEX || span_equal(buffer_span(&other), buffer_span(&inner)))))
        found = ORIENT_NONE;
    buffer_free(&outer);
    buffer_free(&inner);
    buffer_free(&other);
    stream_close(in);
    return found;
}

typedef struct {
    stream *in;
    collector *collector;
    json_records *records;
    json_tokener *tokener;
    buffer name, key, value, row;
    buffer names;   /* Of the columns, a line each. */
    spool cells;    /* Column after column. */
    uint64_t *ends; /* Of the cells. */
    size_t cell_count, cell_capacity, row_count;
    uint64_t labels; /* The hash of the first column's. */
} frame;

static status fail_frame(const frame *f, error *err)
{
    return fail(err, ERR_INVALID, "the JSON table is damaged, cut short or past a limit at line %llu",
                (unsigned long long)stream_line_number(f->in));
}

static status add_row(frame *f, span json, uint64_t line, error *err)
{
    json_tokener_reset(f->tokener);
    json_object *row = json_tokener_parse_ex(f->tokener, json.data, (int)json.size);
    status st = row ? json_records_add(f->records, row, line, true, err) : OK;
    if (!row)
        collector_refuse(f->collector, line, &(error){ERR_INVALID, "a row of the table is invalid JSON"});
    json_object_put(row);
    return st;
}

static status read_rows(frame *f, error *err)
{
    do {
        if (!take_key(f->in, &f->key))
            return fail_frame(f, err);
        uint64_t line = stream_line_number(f->in);
        if (!take_value(f->in, &f->value))
            return fail_frame(f, err);
        TRY(add_row(f, buffer_span(&f->value), line, err));
    } while (take_mark(f->in, ','));
    return take_mark(f->in, '}') ? OK : fail_frame(f, err);
}

static status set_column_aside(frame *f, error *err)
{
    uint64_t labels = 0;
    if (!take_key(f->in, &f->name) || !take_mark(f->in, '{') || f->name.size > DOCUMENT_LABEL_BYTES_MAX)
        return fail_frame(f, err);
    buffer_append(&f->name, ":", 1);
    do {
        if (!take_key(f->in, &f->key) || !take_value(f->in, &f->value) || f->cell_count == CELLS_MAX)
            return fail_frame(f, err);
        labels = labels * 31 + hash_bytes(buffer_span(&f->key));
        TRY(spool_append(&f->cells, buffer_span(&f->value), err));
        RESERVE(f->ends, f->cell_capacity, f->cell_count + 1);
        f->ends[f->cell_count++] = spool_size(&f->cells);
    } while (take_mark(f->in, ','));
    if (!take_mark(f->in, '}'))
        return fail_frame(f, err);
    if (!f->row_count) {
        f->row_count = f->cell_count;
        f->labels = labels;
    }
    if (labels != f->labels || f->cell_count % f->row_count)
        return fail(err, ERR_INVALID, "the columns of the JSON table do not have the same rows");
    buffer_printf(&f->names, "%s\n", f->name.data);
    return f->names.size <= HEAD_BYTES ? OK : fail_frame(f, err);
}

static status add_row_of_columns(frame *f, size_t row, error *err)
{
    buffer_truncate(&f->row, 0);
    span names = buffer_span(&f->names);
    for (size_t cell = row; cell < f->cell_count && f->row.size <= RECORD_BYTES_MAX; cell += f->row_count) {
        uint64_t start = cell ? f->ends[cell - 1] : 0;
        TRY(spool_read(&f->cells, start, f->ends[cell] - start, &f->value, err));
        span name = span_split(&names, '\n');
        buffer_printf(&f->row, "%c%.*s%.*s", cell == row ? '{' : ',', SPAN_ARGS(name),
                      SPAN_ARGS(buffer_span(&f->value)));
    }
    if (f->row.size > RECORD_BYTES_MAX) {
        collector_refuse(f->collector, 0,
                         &(error){ERR_TOO_LARGE, "a row of the table is past the limit of 32 MiB"});
        return OK;
    }
    buffer_append(&f->row, "}", 1);
    return add_row(f, buffer_span(&f->row), 0, err);
}

static status read_columns(frame *f, error *err)
{
    do
        TRY(set_column_aside(f, err));
    while (take_mark(f->in, ','));
    if (!take_mark(f->in, '}'))
        return fail_frame(f, err);
    for (size_t row = 0; row < f->row_count; row++)
        TRY(add_row_of_columns(f, row, err));
    return OK;
}

status json_frame_read(stream *in, collector *c, json_records *records, error *err)
{
    orientation orient = orientation_of(span_before(stream_peek(in, STREAM_BLOCK_BYTES), STREAM_BLOCK_BYTES));
    if (orient == ORIENT_NONE || !orientation_of(span_before(stream_peek(in, HEAD_BYTES), HEAD_BYTES)))
        return OK;
    frame f = {in, c, records, json_tokener_new_ex(JSON_DEPTH_MAX + 1),
               .cells.folder = c->config->spill_folder};
    take_mark(in, '{');
    status st = orient == ORIENT_INDEX ? read_rows(&f, err) : read_columns(&f, err);
    buffer *held[] = {&f.name, &f.names, &f.key, &f.value, &f.row};
    for (size_t i = 0; i < COUNT_OF(held); i++)
        buffer_free(held[i]);
    spool_clear(&f.cells);
    free(f.ends);
    json_tokener_free(f.tokener);
    return st;
}
