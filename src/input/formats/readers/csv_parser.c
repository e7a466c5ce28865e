#include "input/formats/readers/csv_parser.h"

#include "base/memory.h"
#include "base/utf8.h"

span csv_cell(const csv_row *r, size_t column)
{
    if (column >= r->count)
        return (span){0};
    return span_trim(
        span_after(span_before(buffer_span(&r->bytes), r->ends[column]), column ? r->ends[column - 1] : 0));
}

void csv_row_free(csv_row *r)
{
    buffer_free(&r->bytes);
    free(r->ends);
}

/* The end of the input, or of the room for a row, reads as a newline. */
static char byte_at(stream *in, size_t at)
{
    span window = stream_window(in);
    if (at >= window.size)
        window = stream_need(in, at + 1);
    return (char)(at < window.size && at <= CSV_ROW_BYTES_MAX ? window.data[at] : '\n');
}

static size_t pass_spaces(stream *in, size_t at)
{
    while (byte_at(in, at) == ' ')
        at++;
    return at;
}

/* Appends the cell whose quote is at *at, and moves to what ends it. False if it does not end as it should.
 */
static bool take_quoted(stream *in, char separator, size_t *at, buffer *out)
{
    size_t next = *at + 1;
    for (span window; next < (window = stream_need(in, next + 1)).size && next <= CSV_ROW_BYTES_MAX;) {
        span rest = span_after(window, next);
        size_t size = span_find_byte(rest, '"');
        buffer_append(out, rest.data, size);
        next += size;
        if (size == rest.size)
            continue;
        if (byte_at(in, ++next) == '"') {
            buffer_append(out, "\"", 1);
            next++;
            continue;
        }
        next = pass_spaces(in, next);
        if (byte_at(in, next) != separator && byte_at(in, next) != '\n')
            return false;
        *at = next;
        return true;
    }
    return false;
}

static size_t take_cell(stream *in, char separator, size_t at, csv_row *r)
{
    size_t before = r->bytes.size, end = pass_spaces(in, at);
    if (byte_at(in, end) == '"') {
        if (take_quoted(in, separator, &end, &r->bytes))
            return end;
        buffer_truncate(&r->bytes, before);
        r->stray_quote = true;
    }
    for (char c; (c = byte_at(in, end)) != separator && c != '\n';)
        end++;
    span cell = span_after(span_before(stream_window(in), end), at);
    buffer_append(&r->bytes, cell.data, cell.size);
    return end;
}

status csv_take_row(stream *in, char separator, csv_row *r, error *err)
{
    buffer_truncate(&r->bytes, 0);
    r->count = 0;
    r->stray_quote = false;
    size_t at = 0;
    do {
        at = take_cell(in, separator, at, r);
        RESERVE(r->ends, r->capacity, r->count + 1);
        r->ends[r->count++] = r->bytes.size;
        if (at > CSV_ROW_BYTES_MAX || r->count > CSV_COLUMNS_MAX)
            return fail(err, ERR_TOO_LARGE, "the row is past the limit of %d MiB or %d columns",
                        CSV_ROW_BYTES_MAX >> 20, CSV_COLUMNS_MAX);
    } while (byte_at(in, at++) == separator);
    if (at > stream_window(in).size && in->failure.code != OK)
        return fail(err, ERR_INVALID, "the row is cut short");
    r->written = span_trim(span_before(stream_window(in), at));
    stream_consume(in, at);
    return OK;
}

bool csv_row_is_empty(const csv_row *r)
{
    return !span_trim(buffer_span(&r->bytes)).size;
}

static char separator_of_list(span head)
{
    static const char separators[] = "\t;,";
    size_t votes[sizeof separators - 1] = {0}, best = 0;
    while (head.size) {
        span line = span_trim(span_split(&head, '\n'));
        if (span_starts(line, "sep=") && line.size == strlen("sep=,"))
            return line.data[line.size - 1];
        size_t first = 0;
        for (size_t i = 1; i < COUNT_OF(votes) && !span_count(line, '\t'); i++)
            first = span_find_byte(line, separators[i]) < span_find_byte(line, separators[first]) ? i : first;
        votes[first] += !span_starts(line, "#") && span_count(line, separators[first]);
        best = votes[first] > votes[best] ? first : best;
    }
    return separators[best];
}

static status take_list_row(stream *text, char separator, csv_row *r, error *err)
{
    TRY(csv_take_row(text, separator, r, err));
    while (r->count && !csv_cell(r, r->count - 1).size)
        r->count--;
    if (span_starts(csv_cell(r, 0), "#") || span_starts(r->written, "sep="))
        r->count = 0;
    if (r->count && (!utf8_is_valid(r->written) || span_count(r->written, '\0')))
        return fail(err, ERR_INVALID, "it is not text in UTF-8; save the file in that encoding");
    return OK;
}

status csv_read_list(stream *text, csv_row_fn *take, void *context, uint64_t *line, error *err)
{
    char separator =
        separator_of_list(span_before(stream_need(text, STREAM_BLOCK_BYTES), STREAM_BLOCK_BYTES));
    csv_row row = {0};
    status st = OK;
    for (*line = 1; st == OK && stream_need(text, 1).size;) {
        *line = stream_line_number(text);
        if ((st = take_list_row(text, separator, &row, err)) == OK && row.count)
            st = take(context, &row, err);
    }
    csv_row_free(&row);
    return st == OK ? stream_status(text, err) : st;
}
