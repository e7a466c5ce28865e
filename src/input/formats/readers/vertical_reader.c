/* Corpora with a token on each line and its annotations beside it: vertical files (Sketch Engine, CWB,
 * TreeTagger), whose structure is in tags, and CoNLL-U (Universal Dependencies), whose structure is in
 * comments. The words are joined into running text again, and the rest is left. */
#include "base/memory.h"
#include "input/formats/markup/markup.h"
#include "input/formats/readers/readers.h"
#include "input/formats/records/arena.h"

enum { LINE_BYTES_MAX = 64 << 10, CONLLU_TABS_MIN = 7, TOKENS_MIN = 3, ATTRIBUTES_MAX = 200 };
enum { PASSAGE_BYTES = 4 << 10, STORY_BYTES_MAX = 1 << 20 }; /* Without and with marks for documents. */

#define STORY_TAGS "doc text article document story"

static bool is_tag(span line)
{
    return span_starts(line, "<") && span_ends(line, ">") && !span_count(line, '\t') &&
           (ascii_is_letter(span_at(line, 1)) || strchr("/?!", span_at(line, 1)));
}

static bool is_conllu_token(span line)
{
    return ascii_is_digit(span_at(line, 0)) && span_count(line, '\t') >= CONLLU_TABS_MIN &&
           span_find_byte(line, '\t') < 8;
}

bool is_vertical(span head)
{
    size_t tags = 0, tokens = 0, others = 0, stops = 0, annotated = 0;
    while (head.size) {
        span line = span_trim(span_split(&head, '\n')), word = span_before(line, span_find_byte(line, '\t'));
        bool is_conllu = is_conllu_token(line) && span_find(line, "\t_") < line.size;
        if (is_tag(line) && span_count(line, '<') == 1) {
            tags += span_among(span_split(&line, ' '), "<s> <s <doc> <doc <text> <text <p> <g/>") >= 0;
        } else if (is_conllu || (line.size && !span_count(word, ' ') && span_count(line, ' ') <= 2 &&
                                 (word.size < line.size || !span_count(line, '<')))) {
            tokens++;
            annotated += word.size < line.size;
            stops += is_conllu || span_is(word, ".");
        } else {
            others += line.size && !span_starts(line, "#");
        }
    }
    return tokens >= TOKENS_MIN && others * 20 <= tokens && (tags || (stops && annotated * 10 >= tokens * 9));
}

typedef struct {
    collector *collector;
    fields story;
    arena attributes;
    buffer text;
    bool has_stories, has_tokens, is_conllu, glued;
    unsigned long skipped_until; /* The parts of a word such as "du" follow it, up to this number. */
} vertical_reader;

/* A long story goes in several pieces, each with its fields. */
static status end_piece(vertical_reader *r, error *err)
{
    fields piece = r->story;
    piece.values[FIELD_TEXT] = span_trim(buffer_span(&r->text));
    piece.names[FIELD_TEXT] = (span){0};
    status st = piece.values[FIELD_TEXT].size ? collector_add(r->collector, &piece, err) : OK;
    buffer_truncate(&r->text, 0);
    return st;
}

/* <text> may lie in <doc>, and then both describe one story. */
static status begin_story(vertical_reader *r, uint64_t line, bool adds, error *err)
{
    if (!adds || r->text.size) {
        TRY(end_piece(r, err));
        arena_clear(&r->attributes);
        r->story = (fields){0};
    }
    r->story.line = line;
    r->has_stories = true;
    return OK;
}

static void offer(vertical_reader *r, span name, span value)
{
    field_match match = field_named(name, r->collector->config->field_names);
    if (match.field != FIELD_TEXT && r->attributes.count < ATTRIBUTES_MAX)
        fields_offer(&r->story, match, arena_copy(&r->attributes, name), arena_copy(&r->attributes, value));
    r->story.stray = (named_value){0};
}

static status end_sentence(vertical_reader *r, error *err)
{
    r->skipped_until = 0;
    return r->text.size >= (r->has_stories ? STORY_BYTES_MAX : PASSAGE_BYTES) ? end_piece(r, err) : OK;
}

static void end_paragraph(vertical_reader *r)
{
    if (r->text.size && !span_ends(buffer_span(&r->text), "\n"))
        buffer_append(&r->text, "\n", 1);
}

static status take_tag(vertical_reader *r, span line, uint64_t number, error *err)
{
    markup_token tag = {0};
    markup_next(&(markup){.rest = line, .is_page = true}, &tag);
    if (span_among(tag.name, STORY_TAGS) >= 0) {
        TRY(begin_story(r, number, tag.kind == MARKUP_OPEN, err));
        for (span name, value; markup_take_attribute(&tag.attributes, &name, &value);)
            offer(r, name, value);
    }
    r->glued = span_is(tag.name, "g") || (r->glued && tag.kind != MARKUP_TEXT);
    if (span_among(tag.name, "p head title h1 u") >= 0)
        end_paragraph(r);
    return span_among(tag.name, "s p") >= 0 ? end_sentence(r, err) : OK;
}

/* "# newdoc id = 7", "# meta::date = 2021-03-04". */
static status take_comment(vertical_reader *r, span line, uint64_t number, error *err)
{
    span value = span_after(line, 1), name = span_trim(span_split(&value, '='));
    if (span_starts(name, "newpar"))
        end_paragraph(r);
    if (span_is(name, "newdoc") || span_is(name, "newdoc id") || span_is(name, "newdoc_id"))
        TRY(begin_story(r, number, false, err));
    if (span_starts(name, "newdoc") || span_starts(name, "meta::"))
        name = span_after(name, strlen("newdoc"));
    if (!span_starts(name, "text") && !span_starts(name, "sent"))
        offer(r, span_trim(name), value);
    return OK;
}

static void add_word(vertical_reader *r, span word)
{
    bool clings = span_among(word, ". , ; : ! ? ) ] ” » ... n't 's 're 've 'll 'd 'm ’s") >= 0;
    if (r->text.size && !r->glued && !clings && !span_ends(buffer_span(&r->text), "\n"))
        buffer_append(&r->text, " ", 1);
    buffer_append(&r->text, word.data, word.size);
    r->glued = span_among(word, "( [ “") >= 0;
}

static void take_conllu_token(vertical_reader *r, span line)
{
    char *end;
    unsigned long number = strtoul(line.data, &end, 10); /* A tab ends it. */
    if (*end == '.' || (*end == '\t' && number <= r->skipped_until && number))
        return;
    r->skipped_until = *end == '-' && ascii_is_digit(end[1]) ? strtoul(end + 1, NULL, 10) : 0;
    span_split(&line, '\t');
    add_word(r, span_split(&line, '\t'));
    r->glued |= span_find(line, "SpaceAfter=No") < line.size;
}

static status take_line(vertical_reader *r, span line, uint64_t number, error *err)
{
    if (!line.size)
        return end_sentence(r, err);
    if (is_tag(line))
        return take_tag(r, line, number, err);
    if (span_starts(line, "# ") ||
        (span_starts(line, "#") && span_count(line, '=') && !span_count(line, '\t')))
        return take_comment(r, line, number, err);
    if (!r->text.size && !r->has_stories)
        r->story.line = number;
    if (!r->has_tokens) /* In a vertical file too, a word may be a number. */
        r->is_conllu = is_conllu_token(line) && (span_starts(line, "1\t") || span_starts(line, "1-"));
    r->has_tokens = true;
    if (r->is_conllu && is_conllu_token(line))
        take_conllu_token(r, line);
    else
        add_word(r, span_split(&line, '\t'));
    /* A file may mark no sentences. */
    bool has_ended =
        span_ends(buffer_span(&r->text), ".") && !r->has_stories && r->text.size >= 2 * PASSAGE_BYTES;
    return has_ended || r->text.size >= 2 * STORY_BYTES_MAX ? end_piece(r, err) : OK;
}

static status read_tokens(stream *in, vertical_reader *r, error *err)
{
    span line;
    for (stream_state state; (state = stream_line(in, LINE_BYTES_MAX, &line)) != STREAM_ENDED;) {
        if (state == STREAM_PAUSED)
            continue;
        if (line.size > LINE_BYTES_MAX)
            collector_refuse(r->collector, stream_line_number(in),
                             &(error){ERR_TOO_LARGE, "the line is past the limit of 64 KiB"});
        else
            TRY(take_line(r, span_trim(line), stream_line_number(in), err));
        stream_skip_line(in);
    }
    return in->failure.code == OK ? end_piece(r, err) : OK;
}

status read_vertical(stream *in, collector *c, error *err)
{
    vertical_reader r = {.collector = c};
    status st = read_tokens(in, &r, err);
    arena_clear(&r.attributes);
    buffer_free(&r.text);
    return st;
}
