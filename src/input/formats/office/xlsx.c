/* A sheet of an Excel file as CSV. A date is a number of days there, and only its cell's format tells so. */
#include "base/calendar.h"
#include "base/memory.h"
#include "input/formats/markup/xml.h"
#include "input/formats/office/office_parts.h"
#include "input/formats/readers/csv_parser.h"

#include <math.h>

enum { ROWS_MAX = 1 << 20, STRINGS_MAX = 1 << 24, FORMAT_IDS = 1024, DAYS_MAX = 2958465 };
enum { DAYS_1900_TO_1970 = 25569, DAYS_1904_TO_1970 = 24107, FALSE_LEAP_DAY = 60 };

typedef enum { STYLE_OTHER, STYLE_DATE, STYLE_CLOCK } style_kind;

static uint64_t number_in(span digits)
{
    return digits.size ? strtoull(digits.data, NULL, 10) : 0; /* libxml2's text ends with a NUL. */
}

/* By a format's letters outside quotes and brackets, as in [$-409]d\-mmm\-yy. */
static style_kind kind_of_format(span code)
{
    style_kind kind = STYLE_OTHER;
    while (code.size) {
        char c = ascii_lower(code.data[0]);
        code = span_after(code, c == '\\' ? 2 : 1);
        if (c == '"' || c == '[')
            span_split(&code, c == '"' ? '"' : ']');
        if (c == 'd' || c == 'y')
            return STYLE_DATE;
        kind = c == 'h' ? STYLE_CLOCK : kind;
    }
    return kind;
}

static style_kind kind_of_built_in(uint64_t id)
{
    if ((id >= 18 && id <= 21) || id == 32 || id == 33)
        return STYLE_CLOCK;
    return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? STYLE_DATE
                                                                                      : STYLE_OTHER;
}

/* Excel writes a control character as _x000D_. A line break becomes CR, so that a row stays one line. */
static void append_unescaped(span text, buffer *out)
{
    for (size_t at = 0; at < text.size; at++) {
        char c = text.data[at];
        if (c == '_' && span_starts(span_after(text, at), "_x00") && span_at(text, at + 6) == '_') {
            c = (char)strtol(text.data + at + 2, NULL, 16);
            c = (char)(c >= ' ' || c == '\n' || c == '\r' ? c : ' ');
            at += 6;
        }
        if (c != '\n' || !span_ends(buffer_span(out), "\r"))
            *buffer_extend(out, 1) = (char)(c == '\n' ? '\r' : c);
    }
}

/* Without the guide to pronunciation that Japanese cells have. */
static void append_string(const xmlNode *parent, buffer *out)
{
    for (const xmlNode *node = xml_first(parent); node; node = xml_next(node))
        if (span_is(xml_name(node), "t"))
            append_unescaped(xml_own_text(node), out);
        else if (span_is(xml_name(node), "r"))
            append_string(node, out);
}

typedef struct {
    workbook *book;
    style_kind formats[FORMAT_IDS]; /* Those that the file defines. */
    buffer text;
} book_reader;

static status take_shared(void *context, const xmlNode *node, error *err)
{
    book_reader *r = context;
    workbook *book = r->book;
    span name = xml_name(node);
    uint64_t id = number_in(xml_attribute(node, "numFmtId"));
    if (span_is(name, "workbookPr"))
        book->counts_from_1904 = span_among(xml_attribute(node, "date1904"), "1 true") >= 0;
    if (span_is(name, "numFmt") && id < FORMAT_IDS)
        r->formats[id] = kind_of_format(xml_attribute(node, "formatCode"));
    if (span_is(name, "xf") && span_is(xml_name(node->parent), "cellXfs"))
        *buffer_extend(&book->style_kinds, 1) =
            (char)(id < FORMAT_IDS && r->formats[id] ? r->formats[id] : kind_of_built_in(id));
    if (!span_is(name, "si"))
        return OK;
    if (book->string_count == STRINGS_MAX)
        return fail(err, ERR_TOO_LARGE, "it has more texts than the limit of %d", STRINGS_MAX);
    buffer_truncate(&r->text, 0);
    append_string(node, &r->text);
    RESERVE(book->string_ends, book->string_capacity, book->string_count + 1);
    book->string_ends[book->string_count++] = spool_size(&book->strings) + r->text.size;
    return spool_append(&book->strings, buffer_span(&r->text), err);
}

status workbook_add(workbook *book, stream *xml, error *err)
{
    book_reader r = {.book = book};
    status st = xml_each(xml, "si xf numFmt workbookPr", take_shared, &r, err);
    buffer_free(&r.text);
    return st;
}

void workbook_free(workbook *book)
{
    spool_clear(&book->strings);
    free(book->string_ends);
    buffer_free(&book->style_kinds);
}

typedef struct {
    const workbook *book;
    office_output *out;
    uint64_t rows;
    buffer row, cell;
} sheet_reader;

static void append_number(const workbook *book, const xmlNode *cell, span value, buffer *out)
{
    style_kind kind =
        (style_kind)span_at(buffer_span(&book->style_kinds), number_in(xml_attribute(cell, "s")));
    double days = value.size ? strtod(value.data, NULL) : NAN;
    if (kind == STYLE_OTHER || !(days > 0 && days < DAYS_MAX)) {
        if (span_count(value, 'E') && days == floor(days) && fabs(days) < 1e19) /* 1.5841782E+12 */
            buffer_printf(out, "%.0f", days);
        else
            buffer_append(out, value.data, value.size);
        return;
    }
    double since_1970 = book->counts_from_1904 ? days - DAYS_1904_TO_1970
                                               : days - DAYS_1900_TO_1970 + (days < FALSE_LEAP_DAY);
    time_text time = time_format(llround(since_1970 * DAY_S));
    buffer_printf(out, "%s", days < 1 ? time.text + strlen("1970-01-01T") : time.text);
}

static status read_cell(sheet_reader *r, const xmlNode *cell, error *err)
{
    span type = xml_attribute(cell, "t"), value = {0};
    buffer_truncate(&r->cell, 0);
    for (const xmlNode *node = xml_first(cell); node; node = xml_next(node))
        if (span_is(xml_name(node), "is"))
            append_string(node, &r->cell);
        else if (span_is(xml_name(node), "v"))
            value = xml_own_text(node);
    if (span_is(type, "s") && value.size) {
        uint64_t index = number_in(value);
        if (index >= r->book->string_count)
            return fail(err, ERR_CORRUPT, "row %llu has a text that the file lacks",
                        (unsigned long long)r->rows);
        uint64_t start = index ? r->book->string_ends[index - 1] : 0;
        return spool_read(&r->book->strings, start, r->book->string_ends[index] - start, &r->cell, err);
    }
    if (!type.size || span_is(type, "n"))
        append_number(r->book, cell, value, &r->cell);
    else if (!span_is(type, "e")) /* An error, such as #N/A. */
        append_unescaped(value, &r->cell);
    return OK;
}

/* From 1, for a reference such as AB12. */
static size_t column_of(span reference)
{
    size_t column = 0;
    for (size_t i = 0; i < 3 && ascii_is_upper(span_at(reference, i)); i++)
        column = column * 26 + (size_t)(reference.data[i] - 'A' + 1);
    return column;
}

static void append_quoted(span text, buffer *out)
{
    buffer_append(out, "\"", 1);
    while (text.size) {
        size_t size = span_find_byte(text, '"');
        buffer_append(out, text.data, size);
        buffer_append(out, "\"\"", size < text.size ? 2 : 0);
        text = span_after(text, size + 1);
    }
    buffer_append(out, "\"", 1);
}

/* A sheet leaves out its empty rows and cells. The rows are put back, so that messages give Excel's numbers.
 */
static status take_row(void *context, const xmlNode *row, error *err)
{
    sheet_reader *r = context;
    buffer_truncate(&r->row, 0);
    for (uint64_t number = MIN(number_in(xml_attribute(row, "r")), ROWS_MAX); ++r->rows < number;)
        buffer_append(&r->row, "\n", 1);
    size_t commas = 0, column = 0;
    for (const xmlNode *cell = xml_first(row); cell && r->row.size <= CSV_ROW_BYTES_MAX;
         cell = xml_next(cell)) {
        column = MAX(column + 1, column_of(xml_attribute(cell, "r")));
        TRY(read_cell(r, cell, err));
        for (; r->cell.size && commas + 1 < column; commas++)
            buffer_append(&r->row, ",", 1);
        if (r->cell.size)
            append_quoted(buffer_span(&r->cell), &r->row);
    }
    buffer_append(&r->row, "\n", 1);
    return office_write(r->out, buffer_span(&r->row), err);
}

status workbook_convert_sheet(const workbook *book, stream *xml, office_output *out, error *err)
{
    sheet_reader r = {book, out, .rows = 0};
    status st = xml_each(xml, "row", take_row, &r, err);
    buffer_free(&r.row);
    buffer_free(&r.cell);
    return st;
}
