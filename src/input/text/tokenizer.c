/* A tokenized text's `spellings` open with the title and the text in ASCII lower case, so the spelling of a
 * plain word is already in place. Any other spelling is added behind them. */
#include "input/text/tokenizer.h"

#include "base/ascii.h"
#include "base/memory.h"
#include "input/text/abbreviations.h"
#include "input/text/normaliser.h"
#include "input/text/punctuation.h"
#include "input/text/segmenter.h"
#include "input/text/web_address.h"

#include <assert.h>
#include <unicode/uchar.h>

enum { SENTENCE_TOKENS_MAX = 200, PART_TOKENS_MAX = 100 };

struct tokenizer {
    segmenter cuts;
    abbreviations *stops;   /* Made when first needed. */
    structural_index index; /* Of the title or the text. */
    const uint32_t *edge;   /* The start of the first run in it that may still be a token. */
    pieces sentences, words;
    uint32_t *unusual; /* The sentence's tokens whose gap is still to be read by the rules. */
    size_t unusual_count, unusual_capacity;
    tokenized_text query;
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
    free(t->unusual);
    tokenized_text_free(&t->query);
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

static bool has_ascii_letter(span word)
{
    for (size_t i = 0; i < word.size; i++)
        if (ascii_is_letter(word.data[i]))
            return true;
    return false;
}

static inline void spell_plain(const passage *p, piece word, token *t)
{
    span typed = part_of(p->text, word.start, word.end);
    t->spelling_at = p->lowered_at + word.start;
    t->spelling_size = typed.size <= TOKEN_BYTES_MAX ? (uint8_t)typed.size : 0;
    t->flags =
        (ascii_is_upper(typed.data[0]) ? TOKEN_CAPITAL : 0) | (has_ascii_letter(typed) ? 0 : TOKEN_NUMBER);
}

/* Extends the word over the last stop of initials. */
static void spell_by_rules(const passage *p, piece *word, token *t, buffer *spellings)
{
    spelling s = spelling_of(part_of(p->text, word->start, word->end), p->is_turkish);
    t->spelling_at = (uint32_t)spellings->size;
    t->spelling_size = s.size;
    t->flags = s.flags;
    buffer_append(spellings, s.text, s.size);
    if (s.size && s.text[s.size - 1] == '.' && word->end < p->text.size && p->text.data[word->end] == '.')
        word->end++;
}

static void make_room(tokenizer *t, size_t tokens, tokenized_text *out)
{
    RESERVE(out->tokens, out->token_capacity, out->token_count + tokens);
    RESERVE(t->unusual, t->unusual_capacity, t->unusual_count + tokens);
}

static inline void add_token(tokenizer *t, const passage *p, piece word, tokenized_text *out)
{
    token added = {.typed_at = p->typed_at + word.start};
    if (word.plain && !p->is_turkish)
        spell_plain(p, word, &added);
    else
        spell_by_rules(p, &word, &added, &out->spellings);
    if (added.spelling_size == 0)
        return;
    added.typed_size = (uint16_t)(word.end - word.start);
    if (added.typed_size > 1 && ascii_is_upper(p->text.data[word.start + 1]))
        added.flags |= TOKEN_SECOND_CAPITAL;
    make_room(t, 1, out);
    t->unusual[t->unusual_count++] = out->token_count;
    out->tokens[out->token_count++] = added;
}

/* By all the rules. `start` and `end` are at spaces, or at the ends of the sentence. */
static void add_any_tokens(tokenizer *t, const passage *p, uint32_t start, uint32_t end, tokenized_text *out)
{
    pieces *words = &t->words;
    segmenter_find_words(&t->cuts, part_of(p->text, 0, end), start, words);
    uint32_t address_end = 0;
    for (size_t i = 0; i < words->count;) {
        piece word = words->items[i++];
        while (i < words->count && p->text.data[word.end] != ' ' &&
               are_one_word(p->text, word, words->items[i]))
            word = (piece){word.start, words->items[i++].end, false};
        if (word.start < address_end || (address_end = web_address_end(p->text, word.start, word.end)))
            continue;
        elision cut = word.plain ? (elision){0} : elision_in(part_of(p->text, word.start, word.end));
        if (cut.article_bytes) {
            add_token(t, p, (piece){word.start, word.start + cut.article_bytes, true}, out);
            word.start += cut.word_at;
        }
        add_token(t, p, word, out);
    }
}

/* The same for a stretch with nothing irregular, where each run of letters and digits is a token. No branch
 * here depends on a usual word. Inlined, it would run short of registers. */
static __attribute__((noinline)) void add_regular_tokens(tokenizer *t, const passage *p, uint32_t start,
                                                         uint32_t end, tokenized_text *out)
{
    const uint32_t *edge = t->edge;
    while (*edge < p->typed_at + start)
        edge += 2;
    make_room(t, (end - start + 1) / 2, out);
    token *tokens = out->tokens;
    const uint8_t *flags = t->index.flags;
    uint32_t *unusual = t->unusual + t->unusual_count, count = out->token_count;
    uint32_t limit = p->typed_at + end, lowered_at = p->lowered_at - p->typed_at;
    /* The index does not know whether the run before was a token, so the rules read a first gap. */
    for (unsigned usual = 0; *edge < limit; edge += 2) {
        uint32_t at = edge[0], size = edge[1] - at;
        if (size > TOKEN_BYTES_MAX) {
            usual = 0;
            continue;
        }
        unsigned found = flags[at];
        *unusual = count;
        unusual += !(found & usual);
        tokens[count++] = (token){0, lowered_at + at, at, (uint16_t)size, (uint8_t)size, (uint8_t)found};
        usual = TOKEN_JOINED | TOKEN_SET_OFF;
    }
    t->edge = edge;
    t->unusual_count = (size_t)(unusual - t->unusual);
    out->token_count = count;
}

/* No word reaches across a space, so the rules need only see the text between the spaces around an irregular
 * place. */
static void add_tokens(tokenizer *t, passage p, tokenized_text *out)
{
    uint32_t size = (uint32_t)p.text.size;
    p.is_turkish = is_in_turkish_capitals(p.text);
    if (t->cuts.icu_only || p.is_turkish) {
        add_any_tokens(t, &p, 0, size, out);
        return;
    }
    for (uint32_t at = 0, start, end; at < size; at = end) {
        start = end = bitmap_next(t->index.irregular, p.typed_at + at, p.typed_at + size) - p.typed_at;
        if (start < size) {
            start = bitmap_previous(t->index.spaces, p.typed_at + start, p.typed_at + at) - p.typed_at;
            end = bitmap_next(t->index.spaces, p.typed_at + end, p.typed_at + size) - p.typed_at;
        }
        add_regular_tokens(t, &p, at, start, out);
        if (start < end)
            add_any_tokens(t, &p, start, end, out);
    }
}

/* For a sentence whose tokens start at `first`. */
static void read_unusual_gaps(const tokenizer *t, passage p, uint32_t first, tokenized_text *out)
{
    assert(out->tokens && out->token_count > first);
    for (const uint32_t *place = t->unusual; place < t->unusual + t->unusual_count; place++) {
        token *right = out->tokens + *place, *left = *place == first ? NULL : right - 1;
        uint32_t start = left ? left->typed_at + left->typed_size - p.typed_at : 0;
        punctuation_read_gap(part_of(p.text, start, right->typed_at - p.typed_at), left, right);
    }
    token *last = out->tokens + out->token_count - 1;
    punctuation_read_gap(
        part_of(p.text, last->typed_at + last->typed_size - p.typed_at, (uint32_t)p.text.size), last, NULL);
}

static bool is_white_space(UChar32 c)
{
    return c > ' ' && c < 0x80 ? false : c == ' ' || u_isUWhiteSpace(c);
}

static inline passage without_outer_spaces(passage p)
{
    uint32_t start = 0, end = (uint32_t)p.text.size;
    for (uint32_t at = start; start < end && is_white_space(character_next(p.text, &at));)
        start = at;
    for (uint32_t at = end; start < end && is_white_space(character_previous(p.text, &at));)
        end = at;
    return passage_part(p, start, end);
}

/* Text with no stops, such as a transcript, must still be sampled and quoted in small parts. */
static void add_in_parts(sentence whole, tokenized_text *out)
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
static bool add_sentence(tokenizer *t, passage p, uint8_t flags, tokenized_text *out)
{
    p = without_outer_spaces(p);
    uint32_t first = out->token_count;
    t->unusual_count = 0;
    add_tokens(t, p, out);
    if (out->token_count == first)
        return false;
    read_unusual_gaps(t, p, first, out);
    add_in_parts((sentence){first, out->token_count - first, p.typed_at, (uint32_t)p.text.size, flags}, out);
    return true;
}

static bool goes_on(tokenizer *t, span paragraph, uint32_t cut)
{
    t->stops = t->stops ? t->stops : abbreviations_new();
    return sentence_goes_on(t->stops, paragraph, cut);
}

static void add_paragraph(tokenizer *t, passage p, uint8_t flags, tokenized_text *out)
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

static void add_paragraphs(tokenizer *t, passage p, uint8_t flags, tokenized_text *out)
{
    if (p.text.size == 0)
        return;
    structural_index_fill(&t->index, p.text, out->spellings.data + p.lowered_at);
    t->edge = t->index.edges;
    for (uint32_t start = 0, end; start < p.text.size; start = end + 1) {
        const char *newline = memchr(p.text.data + start, '\n', p.text.size - start);
        end = (uint32_t)(newline ? (size_t)(newline - p.text.data) : p.text.size);
        add_paragraph(t, passage_part(p, start, end), flags, out);
    }
}

void tokenizer_read(tokenizer *t, span title, span text, tokenized_text *out)
{
    enum { USUAL_TOKEN_BYTES = 7 }; /* With its space. RESERVE adds half as much again. */
    out->token_count = out->sentence_count = 0;
    buffer_truncate(&out->spellings, 0);
    buffer_extend(&out->spellings, title.size + text.size);
    RESERVE(out->tokens, out->token_capacity, (uint32_t)((title.size + text.size) / USUAL_TOKEN_BYTES));
    add_paragraphs(t, (passage){.text = title}, SENTENCE_TITLE, out);
    add_paragraphs(t, (passage){text, .lowered_at = (uint32_t)title.size}, 0, out);
    tokenized_text_hash_tokens(out);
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
