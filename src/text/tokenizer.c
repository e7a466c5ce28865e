/* A reading's `spellings` open with the title and the text in ASCII lower case, so the spelling of a plain
 * word is already in place. Any other spelling is added behind them. */
#include "text/tokenizer.h"

#include "base/ascii.h"
#include "base/hash.h"
#include "base/memory.h"
#include "text/abbreviations.h"
#include "text/boundaries.h"
#include "text/spelling.h"

#include <unicode/uchar.h>

enum { SENTENCE_TOKENS_MAX = 200, PART_TOKENS_MAX = 100 };

struct tokenizer {
    boundaries cuts;
    pieces sentences, words;
    reading query;
};

/* A sentence of the title or of the text. */
typedef struct {
    span text;
    uint32_t typed_at;   /* Where it starts in the title or text. */
    uint32_t lowered_at; /* Where it starts in the spellings. */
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
    boundaries_free(&t->cuts);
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
    return (passage){part_of(whole.text, start, end), whole.typed_at + start, whole.lowered_at + start};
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
    spelling s = spelling_of(part_of(p.text, word->start, word->end));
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
    if (word.plain)
        spell_plain(p, word, &t);
    else
        spell_by_rules(p, &word, &t, &out->spellings);
    if (t.spelling_size == 0)
        return;
    bool one_space = *last_end + 1 == word.start && p.text.data[*last_end] == ' ';
    if (*last_end && (one_space || are_joined(p.text, *last_end, word.start)))
        t.flags |= TOKEN_JOINED;
    t.typed_size = (uint16_t)(word.end - word.start);
    t.hash = hash_bytes(token_spelling(out, &t));
    out->tokens[out->token_count++] = t;
    *last_end = word.end;
}

static void add_tokens(passage p, const pieces *words, reading *out)
{
    RESERVE(out->tokens, out->token_capacity, out->token_count + words->count);
    uint32_t last_end = 0;
    for (size_t i = 0; i < words->count;) {
        piece word = words->items[i++];
        while (i < words->count && p.text.data[word.end] != ' ' &&
               are_one_word(p.text, word, words->items[i]))
            word = (piece){word.start, words->items[i++].end, false};
        elision cut = word.plain ? (elision){0} : elision_in(part_of(p.text, word.start, word.end));
        if (cut.article_bytes) {
            RESERVE(out->tokens, out->token_capacity, out->token_count + 2 + words->count - i);
            add_token(p, (piece){word.start, word.start + cut.article_bytes, true}, &last_end, out);
            word.start += cut.word_at;
        }
        add_token(p, word, &last_end, out);
    }
}

static passage without_outer_spaces(passage p)
{
    uint32_t start = 0, end = (uint32_t)p.text.size;
    for (uint32_t at = start; start < end && u_isUWhiteSpace(character_next(p.text, &at));)
        start = at;
    for (uint32_t at = end; start < end && u_isUWhiteSpace(character_previous(p.text, &at));)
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
    boundaries_find_words(&t->cuts, p.text, &t->words);
    add_tokens(p, &t->words, out);
    if (out->token_count == first)
        return false;
    add_in_parts((sentence){first, out->token_count - first, p.typed_at, (uint32_t)p.text.size, flags}, out);
    return true;
}

static void add_paragraph(tokenizer *t, passage p, uint8_t flags, reading *out)
{
    p = without_outer_spaces(p);
    boundaries_find_sentences(&t->cuts, p.text, &t->sentences);
    uint8_t opening = SENTENCE_PARAGRAPH;
    uint32_t start = 0;
    for (size_t i = 0; i < t->sentences.count; i++) {
        piece cut = t->sentences.items[i];
        if (sentence_goes_on(part_of(p.text, cut.start, cut.end),
                             part_of(p.text, cut.end, (uint32_t)p.text.size)))
            continue;
        if (add_sentence(t, passage_part(p, start, cut.end), flags | opening, out))
            opening = 0;
        start = cut.end;
    }
}

static void add_paragraphs(tokenizer *t, passage p, uint8_t flags, reading *out)
{
    for (uint32_t start = 0, end; start < p.text.size; start = end + 1) {
        const char *newline = memchr(p.text.data + start, '\n', p.text.size - start);
        end = (uint32_t)(newline ? (size_t)(newline - p.text.data) : p.text.size);
        add_paragraph(t, passage_part(p, start, end), flags, out);
    }
}

static void append_lowered(buffer *b, span text)
{
    char *restrict lowered = buffer_extend(b, text.size);
    for (size_t i = 0; i < text.size; i++)
        lowered[i] = ascii_lower(text.data[i]);
}

void tokenizer_read(tokenizer *t, span title, span text, reading *out)
{
    out->token_count = out->sentence_count = 0;
    buffer_truncate(&out->spellings, 0);
    append_lowered(&out->spellings, title);
    append_lowered(&out->spellings, text);
    add_paragraphs(t, (passage){title, 0, 0}, SENTENCE_TITLE, out);
    add_paragraphs(t, (passage){text, 0, (uint32_t)title.size}, 0, out);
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
