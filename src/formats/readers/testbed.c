#include "formats/readers/testbed.h"

#include "base/memory.h"
#include "formats/readers/csv_parser.h"

#define COLUMNS "a word, a sense's key and its related words, parted by tabs, commas or semicolons"
enum { TITLE_ROWS_MAX = 10 };

static bool is_heading(const csv_row *row)
{
    span key = csv_cell(row, 1);
    return span_among(csv_cell(row, 0), "word lemma term") >= 0 &&
           (span_starts(key, "sense") || span_among(key, "key id") >= 0);
}

static bool is_repeat(const testbed *t, span word, span clues)
{
    for (const testbed_row *row = t->rows; row < t->rows + t->count; row++)
        if (span_equal(span_of(row->word), word) && span_equal(span_of(row->clues), clues))
            return true;
    return false;
}

typedef struct {
    testbed *testbed;
    size_t rows;
    buffer clues;
} testbed_reader;

/* The related words may have been typed with the separator between them. */
static span clues_of(const csv_row *row, buffer *joined)
{
    buffer_truncate(joined, 0);
    for (size_t column = 2; column < row->count; column++)
        buffer_printf(joined, "%s%.*s", column > 2 ? "\t" : "", SPAN_ARGS(csv_cell(row, column)));
    return buffer_span(joined);
}

static status take_row(void *context, const csv_row *row, error *err)
{
    testbed_reader *r = context;
    testbed *t = r->testbed;
    bool at_top = r->rows++ < TITLE_ROWS_MAX;
    if (row->written.size > TESTBED_LINE_BYTES_MAX)
        return fail(err, ERR_TOO_LARGE, "it is longer than the limit of %d bytes", TESTBED_LINE_BYTES_MAX);
    if (is_heading(row) || (at_top && !t->count && row->count == 1))
        return OK;
    span word = csv_cell(row, 0), clues = clues_of(row, &r->clues);
    if (!word.size || !clues.size)
        return fail(err, ERR_INVALID, "expected " COLUMNS);
    if (is_repeat(t, word, clues))
        return OK;
    if (t->count == TESTBED_ROWS_MAX)
        return fail(err, ERR_TOO_LARGE, "a testbed may have %d senses", TESTBED_ROWS_MAX);
    t->rows[t->count++] =
        (testbed_row){memory_printf("%.*s", SPAN_ARGS(word)), memory_printf("%.*s", SPAN_ARGS(clues))};
    return OK;
}

status testbed_read(stream *text, testbed *out, error *err)
{
    *out = (testbed){NEW(testbed_row, TESTBED_ROWS_MAX), 0};
    testbed_reader r = {.testbed = out};
    uint64_t line;
    status st = csv_read_list(text, take_row, &r, &line, err);
    buffer_free(&r.clues);
    if (st != OK)
        error_place(err, "line %llu", (unsigned long long)line);
    return st != OK || out->count ? st : fail(err, ERR_INVALID, "it lists no sense; expected " COLUMNS);
}

void testbed_free(testbed *t)
{
    for (size_t i = 0; i < t->count; i++) {
        free(t->rows[i].word);
        free(t->rows[i].clues);
    }
    free(t->rows);
    *t = (testbed){0};
}
