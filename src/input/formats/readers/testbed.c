#include "input/formats/readers/testbed.h"

#include "base/memory.h"
#include "input/formats/readers/csv_parser.h"

#define COLUMNS "a word, a sense's key and its related words, parted by tabs, commas or semicolons"
enum { TITLE_ROWS_MAX = 10 };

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
    size_t word_column, clues_column, clues_end;
    buffer clues;
} testbed_reader;

/* A heading may put the columns in another order, and add some. */
static bool take_heading(testbed_reader *r, const csv_row *row)
{
    size_t word = SIZE_MAX, key = SIZE_MAX, clues = SIZE_MAX;
    for (size_t column = row->count; column--;) {
        span name = csv_cell(row, column);
        if (span_among(name, "word lemma term") >= 0)
            word = column;
        else if (span_starts(name, "sense") || span_among(name, "key id") >= 0)
            key = column;
        else if (span_starts(name, "related") || span_starts(name, "clue") || span_ends(name, "words"))
            clues = column;
    }
    if (word == SIZE_MAX || key == SIZE_MAX || (clues == SIZE_MAX && (word || key != 1)))
        return false;
    r->word_column = word;
    r->clues_column = clues == SIZE_MAX ? 2 : clues;
    r->clues_end = r->clues_column + 1 < row->count ? r->clues_column + 1 : SIZE_MAX;
    return true;
}

/* As the last column, the related words may have been typed with the separator between them. */
static span clues_of(testbed_reader *r, const csv_row *row)
{
    buffer_truncate(&r->clues, 0);
    for (size_t column = r->clues_column; column < MIN(row->count, r->clues_end); column++)
        buffer_printf(&r->clues, "%s%.*s", r->clues.size ? "\t" : "", SPAN_ARGS(csv_cell(row, column)));
    return buffer_span(&r->clues);
}

static status take_row(void *context, const csv_row *row, error *err)
{
    testbed_reader *r = context;
    testbed *t = r->testbed;
    bool at_top = r->rows++ < TITLE_ROWS_MAX;
    if (row->written.size > TESTBED_LINE_BYTES_MAX)
        return fail(err, ERR_TOO_LARGE, "it is longer than the limit of %d bytes", TESTBED_LINE_BYTES_MAX);
    if (take_heading(r, row) || (at_top && !t->count && row->count == 1))
        return OK;
    span word = csv_cell(row, r->word_column), clues = clues_of(r, row);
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
    testbed_reader r = {out, .clues_column = 2, .clues_end = SIZE_MAX};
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
