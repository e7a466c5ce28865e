/* Rule numbers such as SB8 and WB6 are those of Unicode's UAX #29. */
#include "input/text/segmenter.h"

#include "base/ascii.h"
#include "base/memory.h"

#include <assert.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>

void segmenter_free(segmenter *s)
{
    ubrk_close(s->words);
    ubrk_close(s->sentences);
    free(s->masked);
}

static inline void add_piece(pieces *list, uint32_t start, uint32_t end, bool plain)
{
    RESERVE(list->items, list->capacity, list->count + 1);
    list->items[list->count++] = (piece){start, end, plain};
}

/* Adds ICU's pieces of `text`, which starts at `offset`. */
static void ask_icu(UBreakIterator **iterator, UBreakIteratorType type, span text, uint32_t offset,
                    pieces *out)
{
    UErrorCode code = U_ZERO_ERROR;
    if (!*iterator)
        *iterator = ubrk_open(type, "", NULL, 0, &code);
    UText view = UTEXT_INITIALIZER;
    utext_openUTF8(&view, text.data, (int64_t)text.size, &code);
    ubrk_setUText(*iterator, &view, &code);
    assert(U_SUCCESS(code)); /* The rules are linked in, so only memory can fail. */
    for (int32_t start = 0, end; (end = ubrk_next(*iterator)) != UBRK_DONE; start = end)
        if (type == UBRK_SENTENCE || ubrk_getRuleStatus(*iterator) >= UBRK_WORD_NONE_LIMIT)
            add_piece(out, offset + (uint32_t)start, offset + (uint32_t)end, false);
    utext_close(&view);
}

/* Sentences */

static inline USentenceBreak sentence_class(UChar32 c)
{
    if (c == ' ')
        return U_SB_SP;
    if (ascii_is_letter(c))
        return ascii_is_upper(c) ? U_SB_UPPER : U_SB_LOWER;
    if (c == '"' || c == 0x2019 || c == 0x201c || c == 0x201d)
        return U_SB_CLOSE;
    return (USentenceBreak)u_getIntPropertyValue(c, UCHAR_SENTENCE_BREAK);
}

/* The end of the paragraph counts as a separator. */
static USentenceBreak class_at(span text, uint32_t at)
{
    return at < text.size ? sentence_class(character_next(text, &at)) : U_SB_SEP;
}

static uint32_t skip_class(span text, uint32_t at, USentenceBreak skipped)
{
    for (uint32_t next = at; at < text.size && sentence_class(character_next(text, &next)) == skipped;)
        at = next;
    return at;
}

/* SB8: whether the next letter is in lower case, and comes before any further stop. */
static bool lower_case_follows(span text, uint32_t at)
{
    const unsigned deciding =
        1 << U_SB_LOWER | 1 << U_SB_UPPER | 1 << U_SB_OLETTER | 1 << U_SB_ATERM | 1 << U_SB_STERM;
    while (at < text.size) {
        USentenceBreak class = sentence_class(character_next(text, &at));
        if (deciding >> class & 1)
            return class == U_SB_LOWER;
    }
    return false;
}

/* SB6 and SB7: the full stop in 3.5 or U.S. */
static bool is_inner_stop(span text, uint32_t stop)
{
    USentenceBreak after = class_at(text, stop + 1);
    if (after != U_SB_UPPER || stop == 0)
        return after == U_SB_NUMERIC;
    USentenceBreak before = sentence_class(character_previous(text, &stop));
    return before == U_SB_UPPER || before == U_SB_LOWER;
}

/* Where the sentence ends that has '.', '?' or '!' at `stop`, or 0 if it goes on. */
static uint32_t end_after_stop(span text, uint32_t stop)
{
    bool full_stop = text.data[stop] == '.';
    if (full_stop && is_inner_stop(text, stop))
        return 0;
    uint32_t end = skip_class(text, skip_class(text, stop + 1, U_SB_CLOSE), U_SB_SP);
    USentenceBreak next = class_at(text, end);
    if (next == U_SB_SCONTINUE || next == U_SB_ATERM || next == U_SB_STERM)
        return 0;
    return full_stop && lower_case_follows(text, end) ? 0 : end;
}

/* False if the paragraph holds something that only ICU knows how to treat. */
static bool find_sentences_quickly(const structural_index *index, span text, pieces *out)
{
    const unsigned hard = 1 << U_SB_ATERM | 1 << U_SB_STERM | 1 << U_SB_EXTEND | 1 << U_SB_FORMAT |
                          1 << U_SB_SEP | 1 << U_SB_CR | 1 << U_SB_LF;
    uint32_t start = 0, offset = (uint32_t)(text.data - index->text.data),
             limit = offset + (uint32_t)text.size;
    for (uint32_t at = 0; (at = bitmap_next(index->stops, offset + at, limit) - offset) < text.size;) {
        UChar32 c = character_next(text, &at);
        if (c == '.' || c == '?' || c == '!') {
            uint32_t end = end_after_stop(text, at - 1);
            if (end) {
                add_piece(out, start, end, false);
                start = end;
            }
        } else if (hard >> sentence_class(c) & 1) {
            return false;
        }
    }
    if (start < text.size)
        add_piece(out, start, (uint32_t)text.size, false);
    return true;
}

void segmenter_find_sentences(segmenter *s, const structural_index *index, span paragraph, pieces *out)
{
    out->count = 0;
    if (!s->icu_only && find_sentences_quickly(index, paragraph, out))
        return;
    out->count = 0;
    ask_icu(&s->sentences, UBRK_SENTENCE, paragraph, 0, out);
}

/* Words */

static bool parts_words(UChar32 c)
{
    if (c < 0x80)
        return c == '_' || c == '@' || c == ':';
    return u_getIntPropertyValue(c, UCHAR_WORD_BREAK) == U_WB_EXTENDNUMLET;
}

static void find_words_by_icu(segmenter *s, span text, uint32_t start, uint32_t end, pieces *out)
{
    span part = {text.data + start, end - start};
    RESERVE(s->masked, s->masked_capacity, part.size + 1);
    memcpy(s->masked, part.data, part.size);
    for (uint32_t at = 0, next = 0; at < part.size; at = next)
        if (parts_words(character_next(part, &next)))
            memset(s->masked + at, ' ', next - at);
    ask_icu(&s->words, UBRK_WORD, (span){s->masked, part.size}, start, out);
}

static bool is_single_quote(UChar32 c)
{
    return c == '\'' || c == 0x2018 || c == 0x2019;
}

/* No-break space, pound, euro, dashes, quotation marks, bullet and ellipsis. */
static bool is_common_punctuation(UChar32 c)
{
    return c == 0xa0 || c == 0xa3 || c == 0x20ac || (c >= 0x2010 && c <= 0x2022) || c == 0x2026;
}

/* WB6, WB7, WB11 and WB12: the marks inside don't, example.com and 1,000. */
static bool is_inner_mark(char before, UChar32 mark, char after)
{
    if (ascii_is_digit(before) && ascii_is_digit(after))
        return mark == '.' || mark == ',' || mark == ';' || is_single_quote(mark);
    return ascii_is_letter(before) && ascii_is_letter(after) && (mark == '.' || is_single_quote(mark));
}

static inline uint32_t skip_alphanumeric(span text, uint32_t at)
{
    while (at < text.size && ascii_is_alphanumeric(text.data[at]))
        at++;
    return at;
}

/* Adds the word that starts at `start` with an ASCII letter or digit, and returns its end. */
static inline uint32_t add_ascii_word(span text, uint32_t start, pieces *out)
{
    bool plain = true;
    uint32_t end = start;
    for (;;) {
        end = skip_alphanumeric(text, end);
        if (end == text.size || text.data[end] == ' ')
            break;
        uint32_t after = end;
        UChar32 mark = character_next(text, &after);
        if (after == text.size || !is_inner_mark(text.data[end - 1], mark, text.data[after]))
            break;
        plain = false;
        end = after;
    }
    add_piece(out, start, end, plain);
    return end;
}

/* No word reaches across a space, so ICU need only see the text between the spaces around a hard character.
 * Takes back what was found there so far, and returns where ICU stopped. */
static uint32_t redo_by_icu(segmenter *s, span text, uint32_t hard, pieces *out)
{
    uint32_t start = hard, end = hard + 1;
    while (start > 0 && text.data[start] != ' ')
        start--;
    while (out->count && out->items[out->count - 1].end > start)
        out->count--;
    while (end < text.size && !(text.data[end - 1] == ' ' && ascii_is_alphanumeric(text.data[end])))
        end++;
    find_words_by_icu(s, text, start, end, out);
    return end;
}

void segmenter_find_words(segmenter *s, span text, uint32_t from, pieces *out)
{
    out->count = 0;
    if (s->icu_only) {
        find_words_by_icu(s, text, from, (uint32_t)text.size, out);
        return;
    }
    for (uint32_t at = from; at < text.size;) {
        uint32_t here = at;
        UChar32 c = character_next(text, &at);
        if (ascii_is_alphanumeric(c))
            at = add_ascii_word(text, here, out);
        else if (c >= 0x80 && !is_common_punctuation(c))
            at = redo_by_icu(s, text, here, out);
    }
}
