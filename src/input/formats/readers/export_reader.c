/* Exports of news databases. Whether saved as text, HTML or DOCX, one arrives here as paragraphs, and its
 * layout says which are a story's fields and which are labels. */
#include "base/memory.h"
#include "input/formats/dates/date_search.h"
#include "input/formats/markup/prose.h"
#include "input/formats/readers/export_layout.h"
#include "input/formats/readers/readers.h"

enum { PARAGRAPHS_MAX = 200000, DATE_LINE_BYTES_MAX = 40, HEAD_PARAGRAPHS_MAX = 9, SHORT_BYTES_MAX = 60 };
enum { NONE = -1 };

typedef struct {
    uint32_t at, size;
    bool follows_gap;
} paragraph;

typedef struct {
    const export_layout *layout;
    collector *collector;
    buffer lines; /* Of the story in hand. */
    paragraph *paragraphs;
    size_t count, capacity;
    uint64_t line;
    size_t stories;
    bool numbers_lines, in_story, after_gap, too_large;
    bool has_text_label;
    bool text_is_closed; /* By a label, and not by the end of the story. */
    buffer text, title;
} export_reader;

static span paragraph_at(const export_reader *r, long index)
{
    if (index < 0 || (size_t)index >= r->count)
        return (span){0};
    return (span){r->lines.data + r->paragraphs[index].at, r->paragraphs[index].size};
}

static bool has_label(const char *label, span text)
{
    return label_place(label, text, &(span){0}) != NONE;
}

/* "Spring 2020" and "March 2020" mark the place as well as a day does. */
static bool ends_with_year(span text)
{
    return text.size <= DATE_LINE_BYTES_MAX && text.size > 4 &&
           pattern_matches("~ 19#|~ 20#|~ ~ 19#|~ ~ 20#", text);
}

/* A cover page may have dates too, so the last counts if the title comes before it. */
static long find_date_line(const export_reader *r, bool roughly)
{
    const export_layout *l = r->layout;
    long found = NONE;
    for (long i = 0; (size_t)i < r->count; i++) {
        span text = paragraph_at(r, i);
        if (has_label(l->labels[FIELD_TEXT], text) || (!l->before_date && has_label(l->head, text)))
            break;
        if ((!l->before_date || pattern_matches(l->before_date, paragraph_at(r, i - 1))) &&
            (roughly ? ends_with_year(text) : date_beginning(text).size > 0)) {
            found = i;
            if (l->before_date || l->title_at >= 0)
                break;
        }
    }
    return found;
}

/* Factiva's text has the section before the title and the authors after it, if any. */
static span longest_before(const export_reader *r, long last)
{
    span longest = {0};
    for (long i = last; i > last - 3; i--)
        if (paragraph_at(r, i).size > longest.size && !span_starts(paragraph_at(r, i), "By "))
            longest = paragraph_at(r, i);
    return longest;
}

/* Between its source and its text, Factiva gives such things as a page and a language. */
static bool is_code(const export_reader *r, long index)
{
    return (size_t)index + 2 < r->count && paragraph_at(r, index).size < SHORT_BYTES_MAX;
}

/* A headline in several parts has a semicolon after each but the last. */
static void set_title(export_reader *r, long last)
{
    long first = last;
    while (first > last - HEAD_PARAGRAPHS_MAX && span_ends(paragraph_at(r, first - 1), ";"))
        first--;
    for (; first <= last; first++) {
        prose_append(&r->title, paragraph_at(r, first), false);
        prose_append(&r->title, span_of(" "), false);
    }
}

/* Where the date would be in a story that has none, if the title comes first. */
static long missing_date_line(const export_reader *r)
{
    long title = 0;
    while (span_ends(paragraph_at(r, title), ";"))
        title++;
    return r->stories && !r->layout->before_date ? title - r->layout->title_at : NONE;
}

/* Gives where the text begins, if it has no label. */
static long read_head(export_reader *r, fields *story)
{
    const export_layout *l = r->layout;
    long date = find_date_line(r, false);
    date = date == NONE ? find_date_line(r, true) : date;
    span written = paragraph_at(r, date);
    story->values[FIELD_TIME] = date_beginning(written).size ? date_beginning(written) : written;
    if (date == NONE && l->title_at < 0 && (date = missing_date_line(r)) == NONE)
        return NONE;
    long outlet = date + l->source_at + (l->source_at > 0 && date_is_clock(paragraph_at(r, date + 1)));
    story->values[FIELD_SOURCE] = paragraph_at(r, outlet);
    long text = date + 1;
    while (text <= date + HEAD_PARAGRAPHS_MAX && !has_label(l->head, paragraph_at(r, text)))
        text++;
    bool has_labels = text <= date + HEAD_PARAGRAPHS_MAX;
    text = has_labels ? text : MAX(date + 1, outlet) + 1;
    if (l->before_date)
        story->values[FIELD_TITLE] = longest_before(r, date + l->title_at);
    else if (l->title_at || text - 1 > date)
        set_title(r, l->title_at ? date + l->title_at : text - 1);
    while (has_label(l->head, paragraph_at(r, text)) || (l->before_date && !has_labels && is_code(r, text)))
        text++;
    return text;
}

static span last_word(span text)
{
    size_t at = text.size;
    while (at && ascii_is_alphanumeric(text.data[at - 1]))
        at--;
    return span_after(text, at);
}

/* Factiva ends a story with its publisher's name, which may end in "Ltd." but not as a sentence does. */
static bool is_trailer(const export_layout *l, span text, bool is_last)
{
    span word = last_word(span_before(text, text.size - 1));
    bool is_sentence =
        span_ends(text, "\"") || span_ends(text, "”") ||
        (span_ends(text, ".") && (word.size > strlen("GmbH") || ascii_is_lower(span_at(word, 0))));
    return has_label(l->trailers, text) ||
           (l->before_date && is_last && text.size < SHORT_BYTES_MAX && !is_sentence);
}

static bool is_field_label(const export_layout *l, span text)
{
    for (field f = 0; f < FIELD_COUNT; f++)
        if (f != FIELD_TEXT && has_label(l->labels[f], text))
            return true;
    return false;
}

/* Appends the text that begins at a paragraph, and gives the one after it. Where empty lines part the fields,
 * a line in the middle of the text is no label, whatever it says. */
static long read_text(export_reader *r, long first, span start)
{
    const export_layout *l = r->layout;
    bool has_gaps = (size_t)first < r->count && r->paragraphs[first].follows_gap;
    long end = first + 1;
    for (; (size_t)end < r->count; end++) {
        span text = paragraph_at(r, end);
        if ((r->paragraphs[end].follows_gap || !has_gaps || l->is_wrapped) &&
            (has_label(l->closers, text) ||
             (!l->has_date_line && (is_field_label(l, text) || has_label(l->labels[FIELD_TEXT], text)))))
            break;
    }
    r->text_is_closed = (size_t)end < r->count;
    long last = end - 1;
    while (last > first && is_trailer(l, paragraph_at(r, last), last == end - 1))
        last--;
    for (long i = first; i <= last; i++) {
        span text = i == first ? start : paragraph_at(r, i);
        prose_append(&r->text, pattern_matches("None available.|Not available.", text) ? (span){0} : text,
                     false);
        prose_end_paragraph(&r->text);
    }
    return end;
}

static void offer_labelled(const export_reader *r, long index, fields *story)
{
    for (field f = 0; f < FIELD_COUNT; f++) {
        span value;
        int place =
            f == FIELD_TEXT ? NONE : label_place(r->layout->labels[f], paragraph_at(r, index), &value);
        if (place == NONE || (story->offered & 1u << f && place >= story->matches[f].rank))
            continue;
        if (!value.size && is_field_label(r->layout, value = paragraph_at(r, index + 1)))
            continue;
        story->offered |= 1u << f;
        story->matches[f].rank = place;
        story->values[f] = f == FIELD_SOURCE ? export_trim(span_split(&value, ';'))
                           : f == FIELD_TIME && date_in_line(value).size ? date_in_line(value)
                                                                         : value;
    }
}

static void read_fields(export_reader *r, fields *story)
{
    const export_layout *l = r->layout;
    long unlabelled = l->has_date_line ? read_head(r, story) : NONE, summary = NONE;
    span value, summary_start = {0};
    for (long i = 0; (size_t)i < r->count;) {
        if (label_place(l->labels[FIELD_TEXT], paragraph_at(r, i), &value) != NONE) {
            i = read_text(r, i, value);
            continue;
        }
        if (summary == NONE && label_place(l->summary, paragraph_at(r, i), &summary_start) != NONE)
            summary = i;
        offer_labelled(r, i++, story);
    }
    span first = paragraph_at(r, unlabelled);
    bool has_head = story->values[FIELD_TIME].size || !l->boundary_ends_story;
    if (!r->has_text_label && first.size && has_head && !has_label(l->closers, first))
        read_text(r, unlabelled, first);
    if (!r->text.size && summary != NONE)
        read_text(r, summary, summary_start);
    if (!story->values[FIELD_TITLE].size && !l->has_date_line && (r->text.size || story->offered))
        story->values[FIELD_TITLE] = l->boundary_ends_story ? (span){0} : paragraph_at(r, 0);
}

/* What is no story is a cover page or the like, unless a boundary ends it as one. */
static status check_story(const export_reader *r, bool is_story, bool has_boundary, error *err)
{
    if (r->too_large)
        return fail(err, ERR_TOO_LARGE, "the story is past the limit of %d MiB or %d paragraphs",
                    RECORD_BYTES_MAX >> 20, PARAGRAPHS_MAX);
    if (!r->layout->boundary_ends_story)
        return OK;
    if (is_story && !has_boundary && !r->text_is_closed)
        return fail(err, ERR_INVALID, "the last story has no end; the file may be cut short");
    if (!is_story && has_boundary && r->count)
        return fail(err, ERR_INVALID,
                    "the story is not laid out like the others, and no text can be found in it");
    return OK;
}

static status end_story(export_reader *r, span boundary, error *err)
{
    const export_layout *l = r->layout;
    fields story = {.line = r->line, .is_plain = true, .may_lose_time = true};
    buffer_truncate(&r->text, 0);
    buffer_truncate(&r->title, 0);
    if (!r->too_large)
        read_fields(r, &story);
    span title = story.values[FIELD_TITLE];
    if (l->boundary_ends_story && pattern_matches("#) *", title)) /* Its number in the export. */
        span_split(&title, ' ');
    buffer_truncate(&r->title, title.size ? 0 : r->title.size);
    prose_append(&r->title, title, false);
    story.values[FIELD_TITLE] = span_trim(buffer_span(&r->title));
    story.values[FIELD_TEXT] = span_trim(buffer_span(&r->text));
    bool is_story = r->text.size || (r->title.size && (story.values[FIELD_TIME].size || story.offered));
    if (pattern_matches("~ @|AN  ~ @", boundary))
        story.values[FIELD_ID] = last_word(boundary);
    error why;
    bool is_sound = check_story(r, is_story, boundary.size > 0, &why) == OK;
    if (!is_sound)
        collector_refuse(r->collector, r->line, &why);
    r->stories += is_story;
    status st = is_story && is_sound ? collector_add(r->collector, &story, err) : OK;
    buffer_truncate(&r->lines, 0);
    r->count = 0;
    r->too_large = r->has_text_label = r->text_is_closed = false;
    return st;
}

static void add_line(export_reader *r, span line, bool is_indented)
{
    if ((r->too_large |= r->lines.size + line.size > RECORD_BYTES_MAX || r->count == PARAGRAPHS_MAX))
        return;
    const export_layout *l = r->layout;
    bool continues = l->is_wrapped && r->count && !r->after_gap && !is_indented &&
                     !has_label(l->head, line) && !has_label(l->closers, line);
    if (continues) {
        buffer_append(&r->lines, " ", 1);
    } else {
        RESERVE(r->paragraphs, r->capacity, r->count + 1);
        r->paragraphs[r->count++] = (paragraph){(uint32_t)r->lines.size, 0, r->after_gap};
    }
    buffer_append(&r->lines, line.data, line.size);
    r->paragraphs[r->count - 1].size = (uint32_t)r->lines.size - r->paragraphs[r->count - 1].at;
}

static status read_lines(stream *in, export_reader *r, error *err)
{
    span whole;
    for (stream_state state; (state = stream_line(in, RECORD_BYTES_MAX, &whole)) != STREAM_ENDED;) {
        if (state == STREAM_PAUSED)
            continue;
        span line = export_trim(whole);
        if (!r->count)
            r->line = r->numbers_lines ? stream_line_number(in) : 0;
        if (line.size && pattern_matches(r->layout->boundary, line)) {
            TRY(end_story(r, line, err));
            r->in_story = true;
        } else if (line.size && r->in_story) {
            if (r->has_text_label && has_label(r->layout->opener, line))
                TRY(end_story(r, line, err));
            r->has_text_label |= has_label(r->layout->labels[FIELD_TEXT], line);
            add_line(r, line, span_starts(whole, "  "));
        }
        r->after_gap = !line.size;
        stream_skip_line(in);
    }
    return in->failure.code == OK ? end_story(r, (span){0}, err) : OK;
}

status read_export(stream *in, collector *c, const export_layout *layout, bool numbers_lines, error *err)
{
    export_reader r = {layout, c, .in_story = layout->boundary_ends_story || !layout->has_date_line,
                       .numbers_lines = numbers_lines};
    c->format = layout->name;
    status st = read_lines(in, &r, err);
    if (st == OK && !r.stories && !c->counts.refused)
        st = fail(err, ERR_INVALID,
                  "this seems to be an export of %s, but holds no story; export the full text", layout->name);
    buffer_free(&r.lines);
    buffer_free(&r.text);
    buffer_free(&r.title);
    free(r.paragraphs);
    return st;
}
