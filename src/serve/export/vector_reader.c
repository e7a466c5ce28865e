#include "serve/export/vector_reader.h"

#include "base/memory.h"
#include "input/formats/streams/charset.h"
#include "learn/model/lexicon.h"

#include <math.h>

enum { LINE_BYTES_MAX = 64 << 10, WORD_BYTES_MAX = 4 << 10, DIMENSIONS_MIN = 2, QUOTED_BYTES_MAX = 40 };

typedef struct {
    vector_fn *take;
    void *context;
    unsigned long long vectors, promised; /* The header's count, or 0. */
    uint32_t dimensions;
    float vector[DIMENSIONS_MAX];
} reader;

/* Lines are read from their end, because a word of GloVe's may have spaces in it. */
static span pop_field(span *line)
{
    size_t start = line->size;
    while (start && !is_blank(line->data[start - 1]))
        start--;
    span field = span_after(*line, start);
    *line = span_trim(span_before(*line, start));
    return field;
}

/* NAN if it is no number. The field lies in a stream's buffer, so a blank or a NUL follows it. */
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

static status hand_over(reader *r, span word, error *err)
{
    for (uint32_t i = 0; i < r->dimensions; i++)
        if (!isfinite(r->vector[i]))
            return fail(err, ERR_INVALID, "a value is not finite");
    if (r->promised && r->vectors == r->promised)
        return fail(err, ERR_INVALID, "the first line promises only %llu vectors", r->promised);
    r->vectors++;
    return r->take(r->context, word, r->vector, r->dimensions, err);
}

static status read_row(reader *r, span line, error *err)
{
    span word = span_trim(line);
    for (uint32_t i = r->dimensions; i-- > 0;) {
        span field = pop_field(&word);
        double value = number_of(field);
        /* Some files have a row for a word that is itself a blank. */
        if (!word.size && (i > 0 || !is_blank(line.data[0])))
            return fail(err, ERR_INVALID, "expected a word and %u numbers, but found %zu fields",
                        r->dimensions, field_count(span_trim(line)));
        if (isnan(value))
            return fail(err, ERR_INVALID, "\"%.*s\" is not a number such as -0.25",
                        SPAN_ARGS(span_before(field, QUOTED_BYTES_MAX)));
        r->vector[i] = (float)value;
    }
    span rest = word, last = pop_field(&rest);
    if (rest.size && span_count(last, '.') && !isnan(number_of(last)))
        return fail(err, ERR_INVALID, "there are more than the %u numbers of the first line", r->dimensions);
    return hand_over(r, word, err);
}

/* The size that a line of a count and a size gives, or NAN. */
static double read_header(span line, double *count)
{
    line = span_trim(line);
    double size = number_of(pop_field(&line));
    *count = number_of(pop_field(&line));
    return !line.size && *count >= 1 && *count < 1e15 && size == floor(size) ? size : NAN;
}

/* It is a header, or GloVe's first row. */
static status read_first_line(reader *r, span line, error *err)
{
    double count, size = read_header(line, &count);
    span fields = span_trim(line);
    r->promised = isnan(size) ? 0 : (unsigned long long)count;
    if (!r->promised && !isnan(number_of(pop_field(&fields))))
        size = (double)field_count(fields);
    if (!(size >= DIMENSIONS_MIN))
        return fail(err, ERR_INVALID,
                    "expected a count and a size, or a word and its numbers parted by spaces");
    if (size > DIMENSIONS_MAX)
        return fail(err, ERR_TOO_LARGE, "vectors have %.0f dimensions; the limit is %d", size,
                    DIMENSIONS_MAX);
    r->dimensions = (uint32_t)size;
    return r->promised ? OK : read_row(r, line, err);
}

static status read_line(void *context, span line, error *err)
{
    reader *r = context;
    if (!span_trim(line).size)
        return OK;
    return r->dimensions ? read_row(r, line, err) : read_first_line(r, line, err);
}

static status read_text(reader *r, stream *bytes, error *err)
{
    text_stream text;
    status st = text_stream_open(&text, bytes, (span){0}, err);
    if (st == OK)
        st = stream_each_line(&text.stream, LINE_BYTES_MAX, read_line, r, err);
    text_stream_close(&text);
    return st;
}

static status read_binary(reader *r, stream *bytes, span header, error *err)
{
    TRY(read_first_line(r, header, err));
    stream_skip_line(bytes);
    size_t vector_bytes = r->dimensions * sizeof(float);
    for (span next; (next = stream_need(bytes, WORD_BYTES_MAX + vector_bytes)).size;) {
        /* word2vec ends each vector with a newline, and gensim does not. */
        if (next.data[0] == '\n') {
            stream_consume(bytes, 1);
            continue;
        }
        span word = span_before(next, span_find_byte(next, ' '));
        status st = ERR_INVALID;
        if (word.size >= WORD_BYTES_MAX || word.size + 1 + vector_bytes > next.size) {
            error_set(err, st, "the file is cut short or damaged");
        } else {
            memcpy(r->vector, next.data + word.size + 1, vector_bytes);
            st = hand_over(r, word, err);
        }
        if (st != OK) {
            error_place(err, "after vector %llu", r->vectors);
            return st;
        }
        stream_consume(bytes, word.size + 1 + vector_bytes);
    }
    return stream_status(bytes, err);
}

/* Floats hold bytes that text does not, on average one in ten. */
static bool has_floats(span bytes)
{
    size_t controls = 0;
    for (size_t i = 0; i < bytes.size; i++)
        controls += (unsigned char)bytes.data[i] < ' ' && !is_blank(bytes.data[i]);
    return controls > bytes.size / 100;
}

status vectors_read(stream *bytes, vector_fn *take, void *context, error *err)
{
    span head = span_before(stream_need(bytes, WORD_BYTES_MAX), WORD_BYTES_MAX);
    span first_line = span_before(head, span_find_byte(head, '\n'));
    if (span_starts(head, "\xba\x16\x4f\x2f"))
        return fail(err, ERR_INVALID, "this is a whole fastText model; give the .vec file beside it");
    if (span_starts(head, "\x80"))
        return fail(err, ERR_INVALID,
                    "this is a Python pickle; in gensim, write it with save_word2vec_format");

    reader r = {.take = take, .context = context};
    double count;
    bool binary = first_line.size < head.size && !isnan(read_header(first_line, &count)) && has_floats(head);
    TRY(binary ? read_binary(&r, bytes, first_line, err) : read_text(&r, bytes, err));
    if (r.vectors < r.promised)
        return fail(err, ERR_INVALID,
                    "the first line promises %llu vectors, but the file ends after %llu; if it was cut on "
                    "purpose, correct that line",
                    r.promised, r.vectors);
    return r.vectors ? OK : fail(err, ERR_INVALID, "there are no vectors in it");
}
