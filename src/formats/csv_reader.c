/* CSV and TSV as spreadsheets save them: any of four separators, rows above the header, empty rows, and
 * quotes as in RFC 4180 or none at all. */
#include "base/memory.h"
#include "base/utf8.h"
#include "formats/charset.h"
#include "formats/readers.h"

#include <math.h>

enum { HEAD_ROWS_MAX = 50, NAME_WORDS_MAX = 4 };
enum { SERIAL_MIN = 10000, SERIAL_MAX = 80000, SERIAL_OF_1970 = 25569 };

typedef struct {
    buffer bytes;
    size_t *ends; /* Of the cells. */
    size_t count, capacity;
    bool stray_quote; /* A quote opened a cell, and did not close it. */
} row;

typedef struct {
    char separator;
    size_t row_number;
    int score; /* Zero unless a text or title is named. */
    size_t columns;
    bool is_regular; /* The next row has as many. */
    bool is_plain;   /* Every cell could be a name. */
} layout;

static span cell_of(const row *r, size_t column)
{
    if (column >= r->count)
        return (span){0};
    return span_trim(
        span_after(span_before(buffer_span(&r->bytes), r->ends[column]), column ? r->ends[column - 1] : 0));
}

static void row_free(row *r)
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
    return (char)(at < window.size && at <= RECORD_BYTES_MAX ? window.data[at] : '\n');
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
    for (span window; next < (window = stream_need(in, next + 1)).size && next <= RECORD_BYTES_MAX;) {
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

static size_t take_cell(stream *in, char separator, size_t at, row *r)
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

/* Consumes one row, unless it fails. */
static status take_row(stream *in, char separator, row *r, error *err)
{
    buffer_truncate(&r->bytes, 0);
    r->count = 0;
    r->stray_quote = false;
    size_t at = 0;
    do {
        at = take_cell(in, separator, at, r);
        RESERVE(r->ends, r->capacity, r->count + 1);
        r->ends[r->count++] = r->bytes.size;
        if (at > RECORD_BYTES_MAX || r->count > CSV_COLUMNS_MAX)
            return fail(err, ERR_TOO_LARGE, "the row is past the limit of %d MiB or %d columns",
                        RECORD_BYTES_MAX >> 20, CSV_COLUMNS_MAX);
    } while (byte_at(in, at++) == separator);
    if (at > stream_window(in).size && in->failure.code != OK)
        return fail(err, ERR_INVALID, "the row is cut short");
    stream_consume(in, at);
    return OK;
}

static bool is_empty(const row *r)
{
    return !span_trim(buffer_span(&r->bytes)).size;
}

static int header_score(const row *r, const input_config *config)
{
    unsigned named = 0;
    for (size_t column = 0; column < r->count; column++)
        named |= 1u << field_named(cell_of(r, column), config->field_names).field;
    named &= ~(1u << FIELD_COUNT);
    return named & (1u << FIELD_TEXT | 1u << FIELD_TITLE) ? __builtin_popcount(named) : 0;
}

/* Data and prose may also hold a word such as "article", but beside numbers or sentences. */
static bool holds_only_names(const row *r)
{
    for (size_t column = 0; column < r->count; column++) {
        span cell = cell_of(r, column);
        if (span_count(cell, ' ') >= NAME_WORDS_MAX || (cell.size > 1 && ascii_is_digit(cell.data[0])))
            return false;
    }
    return true;
}

static void try_separator(span head, char separator, const input_config *config, layout *best)
{
    memory_stream in = stream_of(span_before(head, STREAM_BLOCK_BYTES));
    row r = {0};
    bool follows_best = false;
    for (size_t n = 0; n < HEAD_ROWS_MAX && stream_need(&in.stream, 1).size; n++) {
        if (take_row(&in.stream, separator, &r, NULL) != OK)
            break;
        if (is_empty(&r))
            continue;
        if (follows_best)
            best->is_regular = r.count == best->columns;
        int score = header_score(&r, config);
        if (score == 1 && n > 0 && !holds_only_names(&r))
            score = 0;
        follows_best =
            score > best->score || (score && score == best->score && best->columns == 1 && r.count > 1);
        if (follows_best)
            *best = (layout){separator, n, score, r.count, .is_plain = holds_only_names(&r)};
    }
    row_free(&r);
    stream_close(&in.stream);
}

/* The row and separator that name most fields. */
static layout find_layout(span head, const input_config *config)
{
    layout best = {0};
    for (const char *separator = ",;\t|"; *separator; separator++)
        try_separator(head, *separator, config, &best);
    return best;
}

bool has_csv_header(span head, const input_config *config)
{
    layout found = find_layout(head, config);
    if (found.score > 1)
        return found.is_regular || found.row_number == 0 || found.score > 2;
    return found.columns > 1 && found.is_plain && (found.is_regular || config->field_names[FIELD_TEXT]);
}

typedef struct {
    collector *collector;
    row header, current;
    field_match *matches;
    unsigned offered;
    time_text serial;
} table;

static bool repeats_header(const table *t)
{
    for (size_t column = 1; column < t->header.count; column++)
        if (!span_equal(cell_of(&t->header, column), cell_of(&t->current, column)))
            return false;
    return t->header.count > 1 && header_score(&t->current, t->collector->config);
}

/* A spreadsheet counts days from 1900, and shows the bare number when a cell has lost its format. */
static void read_serial_day(table *t, span *time)
{
    char text[24] = {0}, *end;
    if (time->size < 5 || time->size >= sizeof text)
        return;
    memcpy(text, time->data, time->size);
    text[5] = (char)(text[5] == ',' ? '.' : text[5]);
    double days = strtod(text, &end);
    if (!*end && days >= SERIAL_MIN && days <= SERIAL_MAX) {
        t->serial = time_format(llround((days - SERIAL_OF_1970) * DAY_S));
        *time = span_of(t->serial.text);
    }
}

static status fail_cell_count(const table *t, const char *cause, error *err)
{
    return fail(err, ERR_INVALID, "the header has %zu cells and this row %zu; %s", t->header.count,
                t->current.count, cause);
}

static status fill_record(table *t, fields *r, error *err)
{
    const row *cells = &t->current;
    size_t count = cells->count;
    while (count > t->header.count && !cell_of(cells, count - 1).size)
        count--;
    if (cells->stray_quote && count != t->header.count)
        return fail_cell_count(t, "a quote is not closed", err);
    if (count > t->header.count)
        return fail_cell_count(t, "put quotes around a cell that holds the separator", err);
    for (size_t column = 0; column < t->header.count; column++)
        fields_offer(r, t->matches[column], cell_of(&t->header, column), cell_of(cells, column));
    /* A row may leave out its last empty cells, but one that ends before its text or time was broken. */
    for (size_t column = count; column < t->header.count; column++) {
        field f = t->matches[column].field;
        if ((f == FIELD_TEXT || f == FIELD_TIME) && !r->values[f].size)
            return fail_cell_count(t, "put quotes around a cell that holds a line break", err);
    }
    read_serial_day(t, &r->values[FIELD_TIME]);
    return fields_check_names(r, t->collector->config->field_names, &t->offered, err);
}

static status read_rows(stream *in, table *t, char separator, error *err)
{
    while (stream_need(in, 1).size) {
        fields r = {.line = stream_line_number(in)};
        error why;
        status st = take_row(in, separator, &t->current, &why);
        if (st != OK)
            stream_skip_line(in);
        else if (is_empty(&t->current) || repeats_header(t))
            continue;
        if (st == OK && fill_record(t, &r, &why) == OK)
            TRY(collector_add(t->collector, &r, err));
        else
            collector_refuse(t->collector, r.line, &why);
    }
    return OK;
}

static status read_table(stream *in, table *t, error *err)
{
    span head = span_skip_blanks(stream_peek(in, STREAM_BLOCK_BYTES));
    layout found = find_layout(stream_window(in), t->collector->config);
    span first = span_split(&head, '\n');
    if (!found.score && !utf8_is_valid(first))
        return fail_encoding(err, "the header");
    if (!found.score)
        return fail(err, ERR_INVALID,
                    "no header row names a text or title column; name it with --field text=NAME. The file "
                    "begins: %.*s",
                    SPAN_ARGS(span_before(first, 160)));
    for (size_t n = 0; n <= found.row_number; n++)
        TRY(take_row(in, found.separator, &t->header, err));
    t->matches = NEW(field_match, t->header.count);
    for (size_t column = 0; column < t->header.count; column++)
        t->matches[column] = field_named(cell_of(&t->header, column), t->collector->config->field_names);
    /* With one column, nothing is a separator. */
    return read_rows(in, t, (char)(t->header.count > 1 ? found.separator : '\r'), err);
}

status read_csv(stream *in, collector *c, error *err)
{
    table t = {.collector = c};
    status st = read_table(in, &t, err);
    row_free(&t.header);
    row_free(&t.current);
    free(t.matches);
    return st;
}
