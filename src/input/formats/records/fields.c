#include "input/formats/records/fields.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/scan.h"
#include "base/utf8.h"

enum {
    DATE_BYTES_MAX = 64,
    SAMPLE_BYTES = 1000,
    MARKUP_SAMPLE_BYTES = 4000,
    OPENING_BYTES = 24,
    PROSE_WORDS_MIN = 4,
    ARTICLE_WORDS_MIN = 30
};

bool is_placeholder(span value)
{
    if (span_starts(value, "["))
        return span_among(value, "[deleted] [removed]") >= 0 || span_is(value, "[deleted by user]");
    return value.size <= 4 ? span_among(value, "nan nat null none na n/a #n/a <na> \\n -") >= 0
                           : span_is(value, "undefined");
}

static span without_ellipsis(span text)
{
    return span_before(text, text.size - (span_ends(text, "…") || span_ends(text, "...") ? 3 : 0));
}

span without_cut_mark(span text)
{
    if (!span_ends(text, " chars]"))
        return text;
    size_t at = text.size - strlen(" chars]");
    while (at && (ascii_is_digit(text.data[at - 1]) || text.data[at - 1] == '+'))
        at--;
    if (!at || text.data[at - 1] != '[')
        return text;
    span marked = span_trim(span_before(text, at - 1)), kept = without_ellipsis(marked);
    if (kept.size < marked.size) /* The last word may be only the start of one. */
        while (kept.size && ascii_is_alphanumeric(kept.data[kept.size - 1]))
            kept.size--;
    return span_trim(kept);
}

/* A tweet has its link after the ellipsis. */
static bool is_cut(span text)
{
    span end = span_after(text, text.size - MIN(text.size, 48));
    return without_cut_mark(text).size < text.size || without_ellipsis(text).size < text.size ||
           span_find(end, "… http") < end.size || span_ends(text, "[…]") || span_ends(text, "[...]");
}

/* Near enough, the size without markup. A whole page counts for nothing, since most of it is not its article.
 */
static size_t prose_size(span text)
{
    if (span_starts(text, "<!doctype") || span_starts(text, "<html"))
        return 0;
    size_t size = 0, sampled = MIN(text.size, MARKUP_SAMPLE_BYTES);
    for (span rest = span_before(text, sampled); rest.size; span_split(&rest, '>'))
        size += span_split(&rest, '<').size;
    return sampled ? text.size * size / sampled : 0;
}

static bool is_fuller(span text, span other)
{
    size_t size = prose_size(text), other_size = prose_size(other);
    return is_cut(other) && !is_cut(text) ? size > other_size * 3 / 4 : size > other_size * 3 / 2;
}

/* Names and labels have few words in lower case, and lists many commas. Chinese, Japanese and Thai have no
 * spaces, and a word for about every two characters. */
static bool reads_like_prose(span value)
{
    span sample = span_before(value, SAMPLE_BYTES);
    size_t words = 1, plain_words = 1, commas = 0;
    for (size_t i = 0; i + 1 < sample.size; i++) {
        char next = sample.data[i + 1];
        words += sample.data[i] == ' ';
        plain_words += sample.data[i] == ' ' && (ascii_is_lower(next) || next & 0x80);
        commas += next == ',' || next == ';' || next == '|';
    }
    size_t wide = (sample.size - utf8_length(sample)) / 2;
    if (wide > 5 * words)
        words = plain_words = wide / 2;
    bool is_sentence = span_ends(value, ".") || span_ends(value, "!") || span_ends(value, "?");
    bool is_worded = is_sentence || (plain_words * 2 > words && commas * 4 <= words) ||
                     words >= ARTICLE_WORDS_MIN + commas * 4;
    return words >= PROSE_WORDS_MIN && is_worded && value.data[0] != '{';
}

/* Any number could be a year or a count of seconds, so for those the name must speak of time. */
static bool reads_like_date(span name, span value)
{
    if (!value.size || value.size > DATE_BYTES_MAX)
        return false;
    size_t marks = 0;
    for (size_t i = 0; i < value.size; i++)
        marks += !ascii_is_digit(value.data[i]);
    return marks < value.size && (marks >= 2 || name_has_word(name, "date time year epoch at timestamp")) &&
           date_is_read(date_read(value, NULL));
}

static void offer_stray(fields *r, field_match match, span name, span value)
{
    bool is_part =
        match.kind == NAME_TIME_PART && (match.part == TIME_MONTH || ascii_is_digit(span_at(value, 0)));
    if (is_part && !r->time_parts[match.part].value.size)
        r->time_parts[match.part] = (named_value){name, value};
    if (match.kind != NAME_ASIDE && value.size > r->stray.value.size && reads_like_prose(value))
        r->stray = (named_value){name, value};
    if (r->guessed_name && hash_bytes(name) == r->guessed_name && value.size)
        r->guessed = (named_value){name, value};
    bool is_better = !r->stray_time.size || (name_is_of_copying(r->stray_time) && !name_is_of_copying(name));
    if (!(r->offered & 1u << FIELD_TIME) && is_better && reads_like_date(name, value))
        r->stray_time = name;
}

static bool is_better(const fields *r, field_match match, span value)
{
    field_match held = r->matches[match.field];
    span other = r->values[match.field];
    if (!other.size)
        return true;
    if (match.field == FIELD_TEXT && match.kind && match.kind == held.kind &&
        is_fuller(value, other) != is_fuller(other, value))
        return is_fuller(value, other);
    bool are_unlike = match.kind + held.kind == NAME_BODY + NAME_SUMMARY && match.kind && held.kind;
    return are_unlike ? match.kind == NAME_BODY : match.rank < held.rank;
}

bool fields_offer(fields *r, field_match match, span name, span value)
{
    value = span_trim(value);
    if (is_placeholder(value))
        value.size = 0;
    if (match.field == FIELD_COUNT && value.size > strlen("2021") &&
        span_among(name, "data day when dia día jour") >= 0 && reads_like_date(name, value))
        match =
            (field_match){FIELD_TIME, .rank = RANK_NESTED - 1}; /* Names that may also mean other things. */
    if (match.field == FIELD_COUNT) {
        offer_stray(r, match, name, value);
        return false;
    }
    r->offered |= 1u << match.field;
    if (match.kind == NAME_DATE && date_is_clock(value)) {
        r->time_parts[TIME_CLOCK] = (named_value){name, value};
        return false;
    }
    if (match.kind == NAME_SUMMARY && value.size > r->summary.value.size)
        r->summary = (named_value){name, value};
    if (!value.size || !is_better(r, match, value))
        return false;
    r->values[match.field] = value;
    r->names[match.field] = name;
    r->matches[match.field] = match;
    return true;
}

static bool is_teaser(const fields *r, span other)
{
    span text = r->values[FIELD_TEXT];
    return r->matches[FIELD_TEXT].kind == NAME_SUMMARY || is_cut(text) ||
           (text.size >= OPENING_BYTES &&
            span_equal(span_before(text, OPENING_BYTES), span_before(other, OPENING_BYTES)));
}

static bool should_guess_text(const fields *r, const char *const given[FIELD_COUNT], const fields_seen *seen)
{
    span text = r->values[FIELD_TEXT], stray = r->stray.value;
    if (!stray.size || given[FIELD_TEXT] || span_equal(stray, r->values[FIELD_TITLE]))
        return false;
    if (text.size)
        return is_teaser(r, stray) && stray.size > text.size && is_fuller(stray, text);
    if (given[FIELD_TITLE]) /* Titles alone are meant. */
        return false;
    return !(r->offered & 1u << FIELD_TEXT) || seen->guessed_text == hash_bytes(r->stray.name) ||
           stray.size > SAMPLE_BYTES;
}

status fields_finish(fields *r, const char *const given[FIELD_COUNT], fields_seen *seen, error *err)
{
    seen->offered |= r->offered;
    static const field vital[] = {FIELD_TEXT, FIELD_TIME};
    for (size_t i = 0; i < COUNT_OF(vital); i++)
        if (given[vital[i]] && !(seen->offered & 1u << vital[i]))
            return fail(err, ERR_INVALID, "there is no field \"%s\", which --field names as the %s",
                        given[vital[i]], field_name(vital[i]));
    size_t text_size = MAX(r->values[FIELD_TEXT].size, r->stray.value.size / 2);
    if (r->matches[FIELD_TEXT].kind == NAME_BODY && r->summary.value.size > 2 * text_size)
        r->stray = r->summary;
    if (r->guessed.value.size && !r->values[FIELD_TEXT].size)
        r->stray = r->guessed;
    if ((r->guessed_text = should_guess_text(r, given, seen))) {
        r->values[FIELD_TEXT] = r->stray.value;
        r->names[FIELD_TEXT] = r->stray.name;
        seen->guessed_text = hash_bytes(r->stray.name);
    }
    if (r->guessed_text || given[FIELD_TEXT] || given[FIELD_TITLE])
        r->stray = (named_value){0};
    if (!r->guessed_text && !(r->offered & (1u << FIELD_TEXT | 1u << FIELD_TITLE)))
        return fail(err, ERR_INVALID, "there is no text or title field; name it with --field text=NAME");
    return OK;
}
