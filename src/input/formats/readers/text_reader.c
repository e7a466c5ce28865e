/* Plain text has no marks for where documents, or even paragraphs, end. Its first block shows how it is laid
 * out: as one document a line, or as prose, whose lines may have been wrapped at a fixed width. */
#include "base/memory.h"
#include "base/utf8.h"
#include "input/formats/readers/readers.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

enum {
    WRAP_WIDTH_MIN = 30,
    WRAP_WIDTH_MAX = 160,
    SENTENCE_LINES_MAX = 8,
    PASSAGE_BYTES_MIN = 4 << 10, /* Prose too large for one article is cut between paragraphs. */
    LINE_BYTES_MAX = 1 << 20,    /* A longer line is cut between sentences or words. */
};

typedef struct {
    stream *in;
    collector *collector;
    bool by_line;
    bool hanging; /* As in a dictionary: an entry begins at the margin, and goes on indented. */
    size_t width; /* At which lines were wrapped, or 0. */
    size_t bytes_min;
    buffer passage;
    uint64_t line;
    size_t last_width; /* Of the line before, or 0 after a paragraph. */
    bool open_sentence;
} text_reader;

static UChar32 first_of(span line)
{
    const uint8_t *bytes = (const uint8_t *)line.data;
    size_t at = 0;
    UChar32 c;
    U8_NEXT_OR_FFFD(bytes, at, line.size, c);
    return c;
}

static bool ends_sentence(span line)
{
    while (line.size && strchr("\"')]", line.data[line.size - 1]))
        line.size--;
    return (line.size && strchr(".!?:", line.data[line.size - 1])) || span_ends(line, "”") ||
           span_ends(line, "。") || span_ends(line, "।");
}

/* Inside the line, and after three letters, which leaves out "U.S." and "Mr.". */
static bool has_full_stop(span line)
{
    for (size_t i = 0, letters = 0; i + 1 < line.size; i++) {
        if (letters >= 3 && line.data[i] == '.' && line.data[i + 1] == ' ')
            return true;
        letters = ascii_is_letter(line.data[i]) || line.data[i] & 0x80 ? letters + 1 : 0;
    }
    return false;
}

/* Whether the next word would have made a line nearly as wide as the text. */
static bool is_full(size_t line_width, span next, size_t width)
{
    return 5 * (line_width + 1 + utf8_length(span_before(next, span_find_byte(next, ' ')))) > 4 * width;
}

/* The width that 19 in 20 of the lines that another follows stay within. */
static size_t usual_width(span head)
{
    size_t counts[WRAP_WIDTH_MAX + 2] = {0}, lines = 0;
    while (head.size) {
        span line = span_split(&head, '\n');
        span next = span_before(head, span_find_byte(head, '\n'));
        if (span_trim(line).size && span_trim(next).size) {
            lines++;
            counts[MIN(utf8_length(line), WRAP_WIDTH_MAX + 1)]++;
        }
    }
    size_t width = WRAP_WIDTH_MAX + 1;
    for (size_t wider = counts[width]; width && wider * 20 <= lines;)
        wider += counts[--width];
    return width;
}

typedef struct {
    size_t lines, indented, stops; /* The last are lines inside which a sentence ends. */
    size_t gaps, breaks;           /* Line ends with and without an empty line after them. */
    size_t run_ons;                /* Breaks at the margin, in the middle of a sentence. */
    bool open_sentence;
} similarity_scan;

static similarity_scan survey_lines(span head, size_t width)
{
    similarity_scan s = {0};
    size_t last_width = 0;
    while (head.size) {
        span whole = span_split(&head, '\n'), line = span_trim(whole);
        if (line.size) {
            s.lines++;
            s.indented += line.data > whole.data;
            s.stops += has_full_stop(line);
            s.breaks += last_width > 0;
            s.run_ons += last_width && s.open_sentence && !u_isupper(first_of(line)) &&
                         is_full(last_width, line, width);
            s.open_sentence = !ends_sentence(line);
        }
        s.gaps += !line.size && last_width;
        last_width = line.size ? utf8_length(whole) : 0;
    }
    return s;
}

static void choose_layout(text_reader *r, span head, input_format format)
{
    size_t width = usual_width(head);
    similarity_scan s = survey_lines(span_trim(head), width);
    bool has_gaps = s.gaps && s.gaps * 25 >= s.lines;
    r->hanging = s.indented * 2 > s.lines && (s.lines - s.indented) * 25 > s.lines && !has_gaps;
    /* Lists of headlines or of bare words also have lines of one width, but no sentences that run on. */
    bool has_sentences = s.stops * 8 >= s.lines || (s.lines <= SENTENCE_LINES_MAX && !s.open_sentence);
    bool runs_on =
        has_gaps || r->hanging ? s.run_ons * 8 >= s.breaks : s.run_ons * 3 >= s.breaks && has_sentences;
    bool wrapped = width >= WRAP_WIDTH_MIN && width <= WRAP_WIDTH_MAX && s.run_ons && runs_on;
    r->width = wrapped ? width : 0;
    r->by_line = format == FORMAT_LINES || (format == FORMAT_AUTO && !wrapped && !has_gaps);
}

static status end_passage(text_reader *r, error *err)
{
    fields passage = {.values[FIELD_TEXT] = buffer_span(&r->passage), .line = r->line};
    status st = r->passage.size ? collector_add(r->collector, &passage, err) : OK;
    buffer_truncate(&r->passage, 0);
    r->last_width = 0;
    return st;
}

/* A word that was hyphenated at the margin keeps its hyphen, since it may be the word's own. */
static const char *joint_between(span before, span line)
{
    bool hyphen = span_ends(before, "-") && ascii_is_letter(span_at(before, before.size - 2));
    return hyphen && ascii_is_letter(line.data[0]) ? "" : " ";
}

static status add_line(text_reader *r, span whole, error *err)
{
    span line = span_trim(whole);
    if (!line.size || span_is(line, "\x1a")) {
        r->last_width = 0;
        return OK;
    }
    if (r->hanging && line.data == whole.data)
        r->last_width = 0;
    bool lower = u_islower(first_of(line));
    bool continues =
        r->width && r->last_width && (is_full(r->last_width, line, r->width) || (lower && r->open_sentence));
    bool at_gap = !r->last_width || (!r->width && !continues);
    if (r->passage.size >= (at_gap ? r->bytes_min : r->open_sentence ? LINE_BYTES_MAX : ARTICLE_BYTES_MAX))
        TRY(end_passage(r, err));
    if (r->passage.size)
        buffer_printf(&r->passage, "%s", continues ? joint_between(buffer_span(&r->passage), line) : "\n");
    if (!r->passage.size || !utf8_is_valid(line)) /* A refusal names the faulty line. */
        r->line = stream_line_number(r->in);
    buffer_append(&r->passage, line.data, line.size);
    r->last_width = r->width ? utf8_length(whole) : line.size;
    r->open_sentence = !ends_sentence(line);
    return r->by_line ? end_passage(r, err) : OK;
}

static span first_piece(span line)
{
    span piece = span_before(line, ARTICLE_BYTES_MAX);
    static const char *const ends[] = {". ", "。", " "};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        for (span shorter = piece; shorter.size > piece.size / 2; shorter.size--)
            if (span_ends(shorter, ends[i]))
                return shorter;
    for (int back = 0; back < U8_MAX_LENGTH && U8_IS_TRAIL(span_at(line, piece.size)); back++)
        piece.size--;
    return piece;
}

static status read_lines(text_reader *r, error *err)
{
    span line;
    for (stream_state state; (state = stream_line(r->in, LINE_BYTES_MAX, &line)) != STREAM_ENDED;) {
        bool too_long = line.size > LINE_BYTES_MAX;
        if (state == STREAM_MORE) {
            line = too_long ? first_piece(line) : line;
            TRY(add_line(r, line, err));
            stream_consume(r->in, line.size + !too_long);
        }
        if (state == STREAM_PAUSED || too_long)
            TRY(end_passage(r, err));
    }
    return end_passage(r, err);
}

status read_plain_text(stream *in, collector *c, input_format format, error *err)
{
    span head = stream_peek(in, ARTICLE_BYTES_MAX + 1);
    text_reader r = {.in = in, .collector = c};
    r.bytes_min = head.size <= ARTICLE_BYTES_MAX ? ARTICLE_BYTES_MAX : PASSAGE_BYTES_MIN;
    choose_layout(&r, span_before(head, ARTICLE_BYTES_MAX), format);
    status st = read_lines(&r, err);
    buffer_free(&r.passage);
    return st;
}
