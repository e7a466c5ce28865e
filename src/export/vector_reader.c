#include "export/vector_reader.h"

#include "base/memory.h"
#include "model/lexicon.h"

#include <math.h>

enum { LINE_BYTES_MAX = 64 << 10, DIMENSIONS_MIN = 2, QUOTED_BYTES_MAX = 40 };

struct vector_reader {
    vector_fn *take;
    void *context;
    buffer pending;
    bool started, binary;
    uint64_t lines, vectors;
    uint64_t promised; /* By the header, or 0. */
    uint32_t dimensions;
    float vector[DIMENSIONS_MAX];
};

vector_reader *vector_reader_new(vector_fn *take, void *context)
{
    vector_reader *r = NEW(vector_reader, 1);
    r->take = take;
    r->context = context;
    return r;
}

void vector_reader_free(vector_reader *r)
{
    buffer_free(&r->pending);
    free(r);
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static span after(span text, size_t size)
{
    return (span){text.data + size, text.size - size};
}

static span trim_end(span text)
{
    while (text.size && is_blank(text.data[text.size - 1]))
        text.size--;
    return text;
}

/* Lines are read from their end, because a word of GloVe's may have spaces in it. */
static span pop_field(span *line)
{
    size_t start = line->size;
    while (start && !is_blank(line->data[start - 1]))
        start--;
    span field = after(*line, start);
    *line = trim_end((span){line->data, start});
    return field;
}

/* NAN if it is no number. The field lies in `pending`, so a blank or a NUL follows it. */
static double number_of(span field)
{
    char *end = NULL;
    double value = field.size ? strtod(field.data, &end) : NAN;
    return end == field.data + field.size ? value : NAN;
}

static size_t field_count(span line)
{
    size_t count = 0;
    for (; line.size; count++)
        pop_field(&line);
    return count;
}

static status hand_over(vector_reader *r, span word, error *err)
{
    for (uint32_t i = 0; i < r->dimensions; i++)
        if (!isfinite(r->vector[i]))
            return fail(err, ERR_INVALID, "a value is not finite");
    if (r->promised && r->vectors == r->promised)
        return fail(err, ERR_INVALID, "the first line promises only %llu vectors",
                    (unsigned long long)r->promised);
    r->vectors++;
    return r->take(r->context, word, r->vector, r->dimensions, err);
}

static status read_row(vector_reader *r, span line, error *err)
{
    span word = line;
    for (uint32_t i = r->dimensions; i-- > 0;) {
        span field = pop_field(&word);
        double value = number_of(field);
        if (!word.size)
            return fail(err, ERR_INVALID, "expected a word and %u numbers, but found %zu fields",
                        r->dimensions, field_count(line));
        if (isnan(value))
            return fail(err, ERR_INVALID, "\"%.*s\" is not a number such as -0.25",
                        (int)MIN(field.size, QUOTED_BYTES_MAX), field.data);
        r->vector[i] = (float)value;
    }
    span rest = word, last = pop_field(&rest);
    if (rest.size && memchr(last.data, '.', last.size) && !isnan(number_of(last)))
        return fail(err, ERR_INVALID, "there are more than the %u numbers of the first line", r->dimensions);
    return hand_over(r, word, err);
}

static bool has_control_bytes(span bytes)
{
    for (size_t i = 0; i < MIN(bytes.size, sizeof(float) * DIMENSIONS_MAX); i++)
        if ((unsigned char)bytes.data[i] < ' ' && !is_blank(bytes.data[i]))
            return true;
    return false;
}

/* The first line is a count and a size, or GloVe's first row. */
static status read_first_line(vector_reader *r, span line, span rest, error *err)
{
    span fields = line;
    double size = number_of(pop_field(&fields)), count = number_of(pop_field(&fields));
    bool header = !fields.size && count >= 1 && count < 1e15 && size == floor(size);
    if (!header && !isnan(size))
        size = (double)field_count(line) - 1;
    if (!(size >= DIMENSIONS_MIN))
        return fail(err, ERR_INVALID,
                    "expected a count and a size, or a word and its numbers parted by spaces");
    if (size > DIMENSIONS_MAX)
        return fail(err, ERR_TOO_LARGE, "vectors have %.0f dimensions; the limit is %d", size,
                    DIMENSIONS_MAX);
    r->dimensions = (uint32_t)size;
    r->promised = header ? (uint64_t)count : 0;
    r->binary = header && has_control_bytes(rest);
    return header ? OK : read_row(r, line, err);
}

static status read_line(vector_reader *r, span *rest, error *err)
{
    const char *end = memchr(rest->data, '\n', MIN(rest->size, LINE_BYTES_MAX));
    r->lines++;
    if (!end && rest->size >= LINE_BYTES_MAX)
        return fail(err, ERR_TOO_LARGE, "it is longer than the limit of %d bytes", LINE_BYTES_MAX);
    size_t size = end ? (size_t)(end - rest->data) + 1 : rest->size;
    span line = trim_end((span){rest->data, size});
    *rest = after(*rest, size);
    if (!line.size)
        return OK;
    return r->dimensions ? read_row(r, line, err) : read_first_line(r, line, *rest, err);
}

/* word2vec ends each vector with a newline, and gensim does not. */
static status read_binary(vector_reader *r, span *rest, error *err)
{
    if (rest->data[0] == '\n') {
        *rest = after(*rest, 1);
        return OK;
    }
    size_t vector_bytes = r->dimensions * sizeof(float);
    const char *end = memchr(rest->data, ' ', MIN(rest->size, LINE_BYTES_MAX - vector_bytes));
    span word = {rest->data, end ? (size_t)(end - rest->data) : rest->size};
    if (word.size + 1 + vector_bytes > rest->size)
        return fail(err, ERR_INVALID, "the next vector is cut short");
    memcpy(r->vector, word.data + word.size + 1, vector_bytes);
    *rest = after(*rest, word.size + 1 + vector_bytes);
    return hand_over(r, word, err);
}

static bool starts_with(span text, const char *prefix)
{
    return text.size >= strlen(prefix) && memcmp(text.data, prefix, strlen(prefix)) == 0;
}

static status start(vector_reader *r, span *rest, error *err)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf", fasttext_model[] = "\xba\x16\x4f\x2f",
                      pickle[] = "\x80";
    r->started = true;
    if (starts_with(*rest, fasttext_model))
        return fail(err, ERR_INVALID, "this is a whole fastText model; give the .vec file beside it");
    if (starts_with(*rest, pickle))
        return fail(err, ERR_INVALID,
                    "this is a Python pickle; in gensim, write it with save_word2vec_format");
    if (starts_with(*rest, "\xff\xfe") || starts_with(*rest, "\xfe\xff"))
        return fail(err, ERR_INVALID, "this is UTF-16; save it as UTF-8");
    if (starts_with(*rest, byte_order_mark))
        *rest = after(*rest, strlen(byte_order_mark));
    return OK;
}

static status check_whole(const vector_reader *r, error *err)
{
    if (r->vectors < r->promised)
        return fail(err, ERR_INVALID,
                    "the first line promises %llu vectors, but the file ends after %llu; if it was cut on "
                    "purpose, correct that line",
                    (unsigned long long)r->promised, (unsigned long long)r->vectors);
    return r->vectors ? OK : fail(err, ERR_INVALID, "there are no vectors in it");
}

/* Until the end, the longest allowed line is held back, so whatever is read is whole. */
status vector_reader_feed(vector_reader *r, span block, error *err)
{
    buffer_append(&r->pending, block.data, block.size);
    span rest = buffer_span(&r->pending);
    size_t held_back = block.size ? LINE_BYTES_MAX : 0;
    if (rest.size <= 2 * held_back)
        return block.size ? OK : check_whole(r, err);
    if (!r->started)
        TRY(start(r, &rest, err));
    status st = OK;
    while (st == OK && rest.size > held_back)
        st = r->binary ? read_binary(r, &rest, err) : read_line(r, &rest, err);
    if (st != OK) {
        error_place(err, r->binary ? "after vector %llu" : "line %llu",
                    (unsigned long long)(r->binary ? r->vectors : r->lines));
        return st;
    }
    memmove(r->pending.data, rest.data, rest.size);
    buffer_truncate(&r->pending, rest.size);
    return block.size ? OK : check_whole(r, err);
}
