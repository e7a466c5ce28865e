/* A reading's `spellings` open with the title and the text in ASCII lower case, so the spelling of a plain
 * word is already in place. Any other spelling is added behind them. */
#include "text/tokenizer.h"

#include "base/ascii.h"
#include "base/memory.h"
#include "text/abbreviations.h"
#include "text/normaliser.h"
#include "text/punctuation.h"
#include "text/segmenter.h"
#include "text/web_address.h"

#include <limits.h>
#include <unicode/uchar.h>

enum { SENTENCE_TOKENS_MAX = 200, PART_TOKENS_MAX = 100 };

struct tokenizer {
    segmenter cuts;
    abbreviations *stops;   /* Made when first needed. */
    structural_index index; /* Of the title or the text. */
    const uint32_t *edge;   /* The start of the first run in it that may still be a token. */
    pieces sentences, words;
    reading query;
};

/* A sentence of the title or of the text. */
typedef struct {
    span text;
    uint32_t typed_at;   /* Where it starts in the title or text. */
    uint32_t lowered_at; /* Where it starts in the spellings. */
    bool is_turkish;
} passage;

tokenizer *tokenizer_new(void)
{
    return NEW(tokenizer, 1);
}

tokenizer *tokenizer_new_reference(void)
{
    tokenizer *t = tokenizer_new();
    t->cuts.icu_only = true;
    return t;
}

void tokenizer_free(tokenizer *t)
{
    if (!t)
        return;
    segmenter_free(&t->cuts);
    abbreviations_free(t->stops);
    structural_index_free(&t->index);
    free(t->sentences.items);
    free(t->words.items);
    reading_free(&t->query);
    free(t);
}

const char *tokenizer_icu_version(void)
{
    return U_ICU_VERSION;
}

static span part_of(span text, uint32_t start, uint32_t end)
{
    return (span){text.data + start, end - start};
}

static passage passage_part(passage whole, uint32_t start, uint32_t end)
{
    return (passage){part_of(whole.text, start, end), whole.typed_at + start, whole.lowered_at + start,
                     false};
}

static bool is_hyphen(UChar32 c)
{
    return c == '-' || c == 0x2010 || c == 0x2011;
}

/* The character between two words, or 0 unless there is exactly one. */
static UChar32 mark_between(span text, uint32_t end, uint32_t start)
{
    UChar32 mark = end < start ? character_next(text, &end) : 0;
    return end == start ? mark : 0;
}

/* The 19 of COVID-19, but not the year of mid-2009. */
static bool is_short_number(span word)
{
    for (size_t i = 0; i < word.size; i++)
        if (!ascii_is_digit(word.data[i]))
            return false;
    return word.size <= 3;
}

/* Whether two of Unicode's words are one of ours: AT&T, COVID-19, or a name and its stray 's. */
static bool are_one_word(span text, piece left, piece right)
{
    span word = part_of(text, right.start, right.end);
    uint32_t end = left.end + (text.data[left.end] == '.' && left.end + 1 < right.start);
    UChar32 mark = mark_between(text, end, right.start);
    if (is_apostrophe(mark))
        return word.size == 1 && ascii_lower(word.data[0]) == 's';
    if (end != left.end || !ascii_is_letter(text.data[end - 1]))
        return false;
    return mark == '&' ? ascii_is_letter(word.data[0]) : is_hyphen(mark) && is_short_number(word);
}

/* Whether only spaces, or one hyphen, underscore or apostrophe, lie between two words. */
static bool are_joined(span text, uint32_t end, uint32_t start)
{
    UChar32 mark = mark_between(text, end, start);
    if (is_hyphen(mark) || mark == '_' || is_apostrophe(mark))
        return true;
    while (end < start)
        if (!u_isblank(character_next(text, &end)))
            return false;
    return true;
}

static bool has_ascii_letter(span word)
{
    for (size_t i = 0; i < word.size; i++)
        if (ascii_is_letter(word.data[i]))
            return true;
    return false;
}

static inline void spell_plain(passage p, piece word, token *t)
{
    span typed = part_of(p.text, word.start, word.end);
    t->spelling_at = p.lowered_at + word.start;
    t->spelling_size = typed.size <= TOKEN_BYTES_MAX ? (uint8_t)typed.size : 0;
    t->flags =
        (ascii_is_upper(typed.data[0]) ? TOKEN_CAPITAL : 0) | (has_ascii_letter(typed) ? 0 : TOKEN_NUMBER);
}

/* Extends the word over the last stop of initials. */
static void spell_by_rules(passage p, piece *word, token *t, buffer *spellings)
{
    spelling s = spelling_of(part_of(p.text, word->start, word->end), p.is_turkish);
    t->spelling_at = (uint32_t)spellings->size;
    t->spelling_size = s.size;
    t->flags = s.flags;
    buffer_append(spellings, s.text, s.size);
    if (s.size && s.text[s.size - 1] == '.' && word->end < p.text.size && p.text.data[word->end] == '.')
        word->end++;
}

/* `*last_end` is where the sentence's last token ended, or 0. */
static inline void add_token(passage p, piece word, uint32_t *last_end, reading *out)
{
    token t = {.typed_at = p.typed_at + word.start};
    if (word.plain && !p.is_turkish)
        spell_plain(p, word, &t);
    else
        spell_by_rules(p, &word, &t, &out->spellings);
    if (t.spelling_size == 0)
        return;
    bool one_space = *last_end + 1 == word.start && p.text.data[*last_end] == ' ';
    if (*last_end && (one_space || are_joined(p.text, *last_end, word.start)))
        t.flags |= TOKEN_JOINED;
    t.typed_size = (uint16_t)(word.end - word.start);
    out->tokens[out->token_count++] = t;
    *last_end = word.end;
}

/* By all the rules. `start` and `end` are at spaces, or at the ends of the sentence. */
static void add_any_tokens(tokenizer *t, passage p, uint32_t start, uint32_t end, uint32_t *last_end,
                           reading *out)
{
    pieces *words = &t->words;
    segmenter_find_words(&t->cuts, part_of(p.text, 0, end), start, words);
    uint32_t address_end = 0;
    for (size_t i = 0; i < words->count;) {
        piece word = words->items[i++];
        while (i < words->count && p.text.data[word.end] != ' ' &&
               are_one_word(p.text, word, words->items[i]))
            word = (piece){word.start, words->items[i++].end, false};
        if (word.start < address_end || (address_end = web_address_end(p.text, word.start, word.end)))
            continue;
        RESERVE(out->tokens, out->token_capacity, out->token_count + 2);
        elision cut = word.plain ? (elision){0} : elision_in(part_of(p.text, word.start, word.end));
        if (cut.article_bytes) {
            add_token(p, (piece){word.start, word.start + cut.article_bytes, true}, last_end, out);
            word.start += cut.word_at;
        }
        add_token(p, word, last_end, out);
    }
}

/* The same for a stretch with nothing irregular, where each run of letters and digits is a token. No branch
 * here depends on a usual word. */
static void add_regular_tokens(tokenizer *t, passage p, uint32_t start, uint32_t end, uint32_t *last_end,
                               reading *out)
{
    const uint32_t *edge = t->edge;
    while (*edge < p.typed_at + start)
        edge += 2;
    RESERVE(out->tokens, out->token_capacity, out->token_count + (end - start + 1) / 2);
    token *next = out->tokens + out->token_count;
    const signed char *text = (const signed char *)p.text.data;
    uint32_t previous_end = *last_end;
    for (; *edge < p.typed_at + end; edge += 2) {
        uint32_t at = edge[0] - p.typed_at, size = edge[1] - edge[0];
        if (size > TOKEN_BYTES_MAX)
            continue;
        signed char first = text[at], gap = text[previous_end], before = text[at - (at > 0)];
        bool adjoins = previous_end + 1 == at, joined = adjoins & ((gap == ' ') | (gap == '-'));
        if (__builtin_expect(MAX(gap, before) + adjoins * UCHAR_MAX <= ' ', false))
            joined = are_joined(p.text, previous_end, at); /* The gap starts and ends as blanks might. */
        *next++ = (token){.spelling_at = p.lowered_at + at,
                          .typed_at = edge[0],
                          .typed_size = (uint16_t)size,
                          .spelling_size = (uint8_t)size,
                          .flags = (uint8_t)(ascii_is_upper(first) * TOKEN_CAPITAL |
                                             ascii_is_digit(first) * TOKEN_NUMBER | joined * TOKEN_JOINED)};
        previous_end = at + size;
    }
    t->edge = edge;
    out->token_count = (uint32_t)(next - out->tokens);
    *last_end = previous_end;
}

/* No word reaches across a space, so the rules need only see the text between the spaces around an irregular
 * place. */
static void add_tokens(tokenizer *t, passage p, reading *out)
{
    uint32_t size = (uint32_t)p.text.size, last_end = 0;
    p.is_turkish = is_in_turkish_capitals(p.text);
    if (t->cuts.icu_only || p.is_turkish) {
        add_any_tokens(t, p, 0, size, &last_end, out);
        return;
    }
    for (uint32_t at = 0, start, end; at < size; at = end) {
        start = end = bitmap_next(t->index.irregular, p.typed_at + at, p.typed_at + size) - p.typed_at;
        if (start < size) {
            start = bitmap_previous(t->index.spaces, p.typed_at + start, p.typed_at + at) - p.typed_at;
            end = bitmap_next(t->index.spaces, p.typed_at + end, p.typed_at + size) - p.typed_at;
        }
        add_regular_tokens(t, p, at, start, &last_end, out);
        if (start < end)
            add_any_tokens(t, p, start, end, &last_end, out);
    }
}

static bool is_white_space(UChar32 c)
{
    return c > ' ' && c < 0x80 ? false : c == ' ' || u_isUWhiteSpace(c);
}

static passage without_outer_spaces(passage p)
{
    uint32_t start = 0, end = (uint32_t)p.text.size;
    for (uint32_t at = start; start < end && is_white_space(character_next(p.text, &at));)
        start = at;
    for (uint32_t at = end; start < end && is_white_space(character_previous(p.text, &at));)
        end = at;
    return passage_part(p, start, end);
}

/* Text with no stops, such as a transcript, must still be sampled and quoted in small parts. */
static void add_in_parts(sentence whole, reading *out)
{
    uint32_t parts =
        whole.token_count > SENTENCE_TOKENS_MAX ? (whole.token_count - 1) / PART_TOKENS_MAX + 1 : 1;
    RESERVE(out->sentences, out->sentence_capacity, out->sentence_count + parts);
    for (; parts > 1; parts--) {
        uint32_t count = whole.token_count / parts, end = whole.typed_at + whole.typed_size;
        token *next = &out->tokens[whole.first_token + count];
        uint32_t size = next[-1].typed_at + next[-1].typed_size - whole.typed_at;
        out->sentences[out->sentence_count++] =
            (sentence){whole.first_token, count, whole.typed_at, size, whole.flags};
        next->flags &= (uint8_t)~TOKEN_JOINED;
        whole = (sentence){whole.first_token + count, whole.token_count - count, next->typed_at,
                           end - next->typed_at, whole.flags & SENTENCE_TITLE};
    }
    out->sentences[out->sentence_count++] = whole;
}

/* False if it has no token, and so is no sentence. */
static bool add_sentence(tokenizer *t, passage p, uint8_t flags, reading *out)
{
    p = without_outer_spaces(p);
    uint32_t first = out->token_count;
    add_tokens(t, p, out);
    if (out->token_count == first)
        return false;
    out->tokens[first].flags &= (uint8_t)~TOKEN_JOINED;
    punctuation_flag(p.text, p.typed_at, out->tokens + first, out->token_count - first);
    add_in_parts((sentence){first, out->token_count - first, p.typed_at, (uint32_t)p.text.size, flags}, out);
    return true;
}

static bool goes_on(tokenizer *t, span paragraph, uint32_t cut)
{
    t->stops = t->stops ? t->stops : abbreviations_new();
    return sentence_goes_on(t->stops, paragraph, cut);
}

static void add_paragraph(tokenizer *t, passage p, uint8_t flags, reading *out)
{
    p = without_outer_spaces(p);
    segmenter_find_sentences(&t->cuts, &t->index, p.text, &t->sentences);
    uint8_t opening = SENTENCE_PARAGRAPH;
    uint32_t start = 0;
    for (size_t i = 0; i < t->sentences.count; i++) {
        piece cut = t->sentences.items[i];
        if (cut.end < p.text.size && goes_on(t, p.text, cut.end))
            continue;
        if (add_sentence(t, passage_part(p, start, cut.end), flags | opening, out))
            opening = 0;
        start = cut.end;
    }
}

static void add_paragraphs(tokenizer *t, passage p, uint8_t flags, reading *out)
{
    structural_index_fill(&t->index, p.text, out->spellings.data + p.lowered_at);
    t->edge = t->index.edges;
    for (uint32_t start = 0, end; start < p.text.size; start = end + 1) {
        const char *newline = memchr(p.text.data + start, '\n', p.text.size - start);
        end = (uint32_t)(newline ? (size_t)(newline - p.text.data) : p.text.size);
        add_paragraph(t, passage_part(p, start, end), flags, out);
    }
}

void tokenizer_read(tokenizer *t, span title, span text, reading *out)
{
    out->token_count = out->sentence_count = 0;
    buffer_truncate(&out->spellings, 0);
    buffer_extend(&out->spellings, title.size + text.size);
    add_paragraphs(t, (passage){.text = title}, SENTENCE_TITLE, out);
    add_paragraphs(t, (passage){text, .lowered_at = (uint32_t)title.size}, 0, out);
    reading_hash_tokens(out);
}

uint32_t tokenizer_normalise(tokenizer *t, span typed, buffer *term)
{
    tokenizer_read(t, (span){0}, typed, &t->query);
    buffer_truncate(term, 0);
    buffer_extend(term, 0);
    for (uint32_t i = 0; i < t->query.token_count; i++) {
        span word = token_spelling(&t->query, &t->query.tokens[i]);
        buffer_append(term, "_", i > 0);
        buffer_append(term, word.data, word.size);
    }
    return t->query.token_count;
}
