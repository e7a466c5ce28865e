#include "formats/testbed.h"

#include "base/memory.h"
#include "base/utf8.h"

static span unquoted(span field)
{
    field = span_trim(field);
    bool quoted = field.size >= 2 && field.data[0] == '"' && field.data[field.size - 1] == '"';
    return quoted ? span_trim((span){field.data + 1, field.size - 2}) : field;
}

static bool is_heading(span word, span key)
{
    return span_among(word, "word lemma term") >= 0 &&
           (span_starts(key, "sense") || span_among(key, "key id") >= 0);
}

static bool is_repeat(const testbed *t, span word, span clues)
{
    for (const testbed_row *row = t->rows; row < t->rows + t->count; row++)
        if (span_equal(span_of(row->word), word) && span_equal(span_of(row->clues), clues))
            return true;
    return false;
}

static status take_line(void *context, span line, error *err)
{
    testbed *t = context;
    if (!utf8_is_valid(line) || span_find_byte(line, '\0') < line.size)
        return fail(err, ERR_INVALID, "it is not text in UTF-8; save the file in that encoding");
    if (!span_trim(line).size || span_at(span_trim(line), 0) == '#')
        return OK;
    span word = unquoted(span_split(&line, '\t')), key = unquoted(span_split(&line, '\t'));
    span clues = unquoted(line);
    if (!word.size || !clues.size)
        return fail(err, ERR_INVALID, "expected a word, a sense's key and its related words, parted by tabs");
    if ((t->count == 0 && is_heading(word, key)) || is_repeat(t, word, clues))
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
    TRY(stream_each_line(text, TESTBED_LINE_BYTES_MAX, take_line, out, err));
    return out->count ? OK : fail(err, ERR_INVALID, "it lists no sense");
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
