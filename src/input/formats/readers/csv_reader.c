/* CSV and TSV as spreadsheets save them: any of four separators, rows above the header, empty rows, and
 * quotes as in RFC 4180 or none at all. */
#include "base/memory.h"
#include "base/utf8.h"
#include "input/formats/readers/csv_parser.h"
#include "input/formats/readers/readers.h"
#include "input/formats/streams/charset.h"

enum { HEAD_ROWS_MAX = 50, NAME_WORDS_MAX = 4 };

typedef struct {
    char separator;
    size_t row_number;
    int score; /* Zero unless a text or title is named. */
    size_t columns;
    bool is_regular; /* The next row has as many. */
    bool is_plain;   /* Every cell could be a name. */
} layout;

static int header_score(const csv_row *r, const input_config *config)
{
    unsigned named = 0;
    for (size_t column = 0; column < r->count; column++)
        named |= 1u << field_named(csv_cell(r, column), config->field_names).field;
    named &= ~(1u << FIELD_COUNT);
    return named & (1u << FIELD_TEXT | 1u << FIELD_TITLE) ? __builtin_popcount(named) : 0;
}

/* Data and prose may also hold a word such as "article", but beside numbers or sentences. */
static bool holds_only_names(const csv_row *r)
{
    for (size_t column = 0; column < r->count; column++) {
        span cell = csv_cell(r, column);
        if (span_count(cell, ' ') >= NAME_WORDS_MAX || (cell.size > 1 && ascii_is_digit(cell.data[0])))
            return false;
    }
    return true;
}

static void try_separator(span head, char separator, const input_config *config, layout *best)
{
    memory_stream in = stream_of(span_before(head, STREAM_BLOCK_BYTES));
    csv_row r = {0};
    bool follows_best = false;
    for (size_t n = 0; n < HEAD_ROWS_MAX && stream_need(&in.stream, 1).size; n++) {
        if (csv_take_row(&in.stream, separator, &r, NULL) != OK)
            break;
        if (csv_row_is_empty(&r))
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
    csv_row_free(&r);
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
    csv_row header, current;
    field_match *matches;
    bool is_sheet;
} table;

static bool repeats_header(const table *t)
{
    for (size_t column = 1; column < t->header.count; column++)
        if (!span_equal(csv_cell(&t->header, column), csv_cell(&t->current, column)))
            return false;
    return t->header.count > 1 && header_score(&t->current, t->collector->config);
}

static status fail_cell_count(const table *t, const char *cause, error *err)
{
    return fail(err, ERR_INVALID, "the header has %zu cells and this row %zu; %s", t->header.count,
                t->current.count, cause);
}

static status fill_record(table *t, fields *r, error *err)
{
    const csv_row *cells = &t->current;
    size_t count = t->is_sheet ? t->header.count : cells->count;
    while (count > t->header.count && !csv_cell(cells, count - 1).size)
        count--;
    if (cells->stray_quote && count != t->header.count)
        return fail_cell_count(t, "a quote is not closed", err);
    if (count > t->header.count)
        return fail_cell_count(t, "put quotes around a cell that holds the separator", err);
    for (size_t column = 0; column < t->header.count; column++)
        fields_offer(r, t->matches[column], csv_cell(&t->header, column), csv_cell(cells, column));
    /* A row may leave out its last empty cells, but one that ends before its text or time was broken. */
    for (size_t column = count; column < t->header.count; column++) {
        field f = t->matches[column].field;
        if ((f == FIELD_TEXT || f == FIELD_TIME) && !r->values[f].size)
            return fail_cell_count(t, "put quotes around a cell that holds a line break", err);
    }
    return OK;
}

static status read_rows(stream *in, table *t, char separator, error *err)
{
    while (stream_need(in, 1).size) {
        fields r = {.line = stream_line_number(in), .guessed_name = t->collector->seen.guessed_text};
        error why;
        status st = csv_take_row(in, separator, &t->current, &why);
        if (st != OK)
            stream_skip_line(in);
        else if (csv_row_is_empty(&t->current) || repeats_header(t))
            continue;
        if (st == OK && fill_record(t, &r, &why) == OK)
            TRY(collector_add_named(t->collector, &r, err));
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
        TRY(csv_take_row(in, found.separator, &t->header, err));
    t->matches = NEW(field_match, t->header.count);
    for (size_t column = 0; column < t->header.count; column++)
        t->matches[column] = field_named(csv_cell(&t->header, column), t->collector->config->field_names);
    /* With one column, nothing is a separator. */
    return read_rows(in, t,
                     (char)(t->is_sheet           ? ','
                            : t->header.count > 1 ? found.separator
                                                  : CSV_NO_SEPARATOR),
                     err);
}

static status read_and_free(stream *in, table t, error *err)
{
    status st = read_table(in, &t, err);
    csv_row_free(&t.header);
    csv_row_free(&t.current);
    free(t.matches);
    return st;
}

status read_csv(stream *in, collector *c, error *err)
{
    return read_and_free(in, (table){.collector = c}, err);
}

status read_sheet_rows(stream *in, collector *c, error *err)
{
    return read_and_free(in, (table){.collector = c, .is_sheet = true}, err);
}
