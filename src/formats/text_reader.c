/* Plain text has no marks for where documents, or even paragraphs, end. Its first block shows how it is laid
 * out: as one document a line, or as prose, whose lines may have been wrapped at a fixed width. */
#include "base/memory.h"
#include "formats/readers.h"

#include <unicode/utf8.h>

enum {
    WRAP_WIDTH_MIN = 30,
    WRAP_WIDTH_MAX = 160,
    ARTICLE_BYTES_MAX = 64 << 10, /* A file of prose up to this size is one document. */
    PASSAGE_BYTES_MIN = 4 << 10,  /* A larger one is cut between paragraphs, into passages. */
    LINE_BYTES_MAX = 1 << 20,     /* A longer line is cut between sentences or words. */
};

typedef struct {
    stream *in;
    collector *collector;
    bool by_line;
    size_t width; /* At which lines were wrapped, or 0. */
    size_t bytes_min;
    buffer passage;
    uint64_t line;
    size_t last_width; /* Of the line before, or 0 after a paragraph. */
    bool open_sentence;
} text_reader;

static size_t width_of(span line)
{
    size_t width = 0;
    for (size_t i = 0; i < line.size; i++)
        width += !U8_IS_TRAIL(line.data[i]);
    return width;
}

static bool ends_sentence(span line)
{
    while (line.size && strchr("\"')]", line.data[line.size - 1]))
        line.size--;
    return (line.size && strchr(".!?:", line.data[line.size - 1])) || span_ends(line, "”") ||
           span_ends(line, "。") || span_ends(line, "।");
}

/* Whether the next word would have made a line nearly as wide as the text. */
static bool is_full(size_t line_width, span next, size_t width)
{
    return 5 * (line_width + 1 + width_of(span_before(next, span_find_byte(next, ' ')))) > 4 * width;
}

/* The width that 19 lines in 20 stay within. */
static size_t usual_width(span head)
{
    size_t counts[WRAP_WIDTH_MAX + 2] = {0}, lines = 0;
    while (head.size) {
        span line = span_split(&head, '\n');
        lines += span_trim(line).size > 0;
        counts[MIN(width_of(line), WRAP_WIDTH_MAX + 1)]++;
    }
    size_t width = WRAP_WIDTH_MAX + 1;
    for (size_t wider = counts[width]; width && wider * 20 <= lines;)
        wider += counts[--width];
    return width;
}

static void choose_layout(text_reader *r, span head, input_format format)
{
    size_t width = usual_width(head);
    size_t lines = 0, gaps = 0, breaks = 0, mid_sentence = 0, stops = 0, last_width = 0;
    bool open_sentence = false;
    for (span rest = span_trim(head); rest.size;) {
        span whole = span_split(&rest, '\n'), line = span_trim(whole);
        lines += line.size > 0;
        gaps += !line.size && last_width;
        if (line.size && last_width) {
            breaks++;
            bool capital = ascii_is_upper(line.data[0]);
            mid_sentence += open_sentence && !capital && is_full(last_width, line, width);
        }
        stops += span_find(line, ". ") < line.size || span_find(line, ", ") < line.size;
        last_width = line.size ? width_of(whole) : 0;
        open_sentence = !ends_sentence(line);
    }
    bool has_paragraphs = gaps && gaps * 25 >= lines;
    /* Lists of headlines or of bare words also have lines of one width, but lack one of these signs. */
    bool wrapped =
        width >= WRAP_WIDTH_MIN && width <= WRAP_WIDTH_MAX && mid_sentence &&
        (has_paragraphs ? mid_sentence * 8 >= breaks : mid_sentence * 3 >= breaks && stops * 5 >= lines);
    r->width = wrapped ? width : 0;
    r->by_line = format == FORMAT_LINES || (format == FORMAT_AUTO && !wrapped && !has_paragraphs);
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
    bool lower = ascii_is_lower(line.data[0]);
    bool continues =
        r->width && r->last_width && (is_full(r->last_width, line, r->width) || (lower && r->open_sentence));
    bool at_gap = !r->last_width || (!r->width && !continues);
    if (r->passage.size >= (at_gap ? r->bytes_min : r->open_sentence ? LINE_BYTES_MAX : ARTICLE_BYTES_MAX))
        TRY(end_passage(r, err));
    if (r->passage.size)
        buffer_printf(&r->passage, "%s", continues ? joint_between(buffer_span(&r->passage), line) : "\n");
    else
        r->line = stream_line_number(r->in);
    buffer_append(&r->passage, line.data, line.size);
    r->last_width = r->width ? width_of(whole) : line.size;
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
