#include "meaning/senses/context.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/scan.h"
#include "meaning/senses/forms.h"

enum { FINGERPRINT_REACH = 10, JOINED_MAX = 3 };
static const double SMOOTHING = 1e-3; /* A term of this relative frequency weighs a half. */
static const float HALF_WEIGHT_DISTANCE = 5;

/* Takes the next word of a spelling, in which '_' and '-' both part words. */
static span take_part(span *rest)
{
    span part = span_before(*rest, MIN(span_find_byte(*rest, '_'), span_find_byte(*rest, '-')));
    *rest = span_after(*rest, part.size + 1);
    return part;
}

/* How many tokens from `at` spell the term, or 0. Only its last word may be inflected. */
static uint32_t match_at(const tokenized_text *text, uint32_t at, span term, bool inflected)
{
    for (uint32_t i = at; i < text->token_count; i++) {
        for (span rest = token_spelling(text, &text->tokens[i]); rest.size;) {
            span typed = take_part(&rest), wanted = take_part(&term);
            if (!(inflected && !term.size ? forms_related(wanted, typed) : span_equal(wanted, typed)))
                return 0;
            if (!term.size)
                return i - at + 1;
        }
    }
    return 0;
}

token_range context_locate(const tokenized_text *text, span spelling, uint32_t from)
{
    for (int inflected = 0; inflected < 2; inflected++) {
        for (uint32_t at = from; at < text->token_count; at++) {
            uint32_t count = match_at(text, at, spelling, inflected);
            if (count)
                return (token_range){at, count};
        }
    }
    return (token_range){0, 0};
}

token_range context_locate_at(const tokenized_text *text, span spelling, uint32_t at)
{
    for (uint32_t back = 0; back <= MIN(at, spelling.size); back++) {
        uint32_t count = match_at(text, at - back, spelling, true);
        if (count > back)
            return (token_range){at - back, count};
    }
    return (token_range){0, 0};
}

static const sentence *sentence_of(const tokenized_text *text, uint32_t at)
{
    uint32_t low = 0, high = text->sentence_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(text->sentences[middle].first_token <= at ? &low : &high) = middle;
    }
    return &text->sentences[low];
}

/* A capital tells nothing at the start of a sentence or in a headline that has one on every word, and its
 * absence tells nothing in text that has none at all. */
static casing casing_at(const token *begin, const token *use, const token *end)
{
    uint32_t capitals = 0, long_lower = 0;
    for (const token *t = begin; t < end; t++) {
        capitals += (t->flags & TOKEN_CAPITAL) != 0;
        long_lower += !(t->flags & (TOKEN_CAPITAL | TOKEN_NUMBER)) && t->spelling_size > 3;
    }
    if (use->flags & TOKEN_CAPITAL)
        return use == begin || long_lower == 0 ? CASING_UNKNOWN : CASING_CAPITAL;
    return capitals ? CASING_LOWER : CASING_UNKNOWN;
}

static void add_word(use_context *c, const lexicon *lex, const token *t, ptrdiff_t place)
{
    uint32_t word = lexicon_find_hash(lex, t->hash);
    if (word == TERM_NONE)
        return;
    c->places[c->word_count] = (int8_t)place;
    c->words[c->word_count++] = word;
}

static use_context context_of_start(const lexicon *lex, const tokenized_text *text)
{
    use_context c = {.token_count = text->token_count, .time_s = TIME_NONE};
    for (uint32_t at = 0; at < MIN(text->token_count, CONTEXT_WORDS_MAX); at++)
        add_word(&c, lex, &text->tokens[at], CONTEXT_REACH);
    return c;
}

use_context context_at(const lexicon *lex, const tokenized_text *text, token_range use)
{
    if (!use.count)
        return context_of_start(lex, text);
    const sentence *s = sentence_of(text, use.first);
    const token *first = text->tokens + use.first, *after = first + use.count;
    const token *begin = first - MIN(use.first - s->first_token, CONTEXT_REACH);
    const token *end = MAX(text->tokens + s->first_token + s->token_count, after);
    end = after + MIN(end - after, CONTEXT_REACH);

    use_context c = {.token_count = s->token_count,
                     .beside = {first > begin ? first[-1].hash : 0, after < end ? after->hash : 0},
                     .time_s = TIME_NONE,
                     .typed = casing_at(begin, first, end)};
    for (const token *t = begin; t < end; t++) {
        ptrdiff_t place = t < first ? t - first : t < after ? 0 : t - after + 1;
        if (labs(place) <= FINGERPRINT_REACH)
            c.fingerprint = hash_pair(c.fingerprint, t->hash + (uint64_t)place);
        if (place && (use.count > 1 || t->hash != first->hash))
            add_word(&c, lex, t, place);
    }
    for (const token *t = first; t > begin && c.joined[LEFT] < JOINED_MAX && t->flags & TOKEN_JOINED; t--)
        c.joined[LEFT]++;
    for (const token *t = after; t < end && c.joined[RIGHT] < JOINED_MAX && t->flags & TOKEN_JOINED; t++)
        c.joined[RIGHT]++;
    return c;
}

uint32_t context_word_at(const use_context *c, int place)
{
    for (uint32_t i = 0; i < c->word_count && c->places[i] <= place; i++)
        if (c->places[i] == place)
            return c->words[i];
    return TERM_NONE;
}

float context_weight(const lexicon *lex, uint32_t term)
{
    return (float)(SMOOTHING / (SMOOTHING + lex->counts[term] / MAX(lex->tokens, 1)));
}

float context_nearness(const use_context *c, uint32_t n)
{
    return HALF_WEIGHT_DISTANCE / (HALF_WEIGHT_DISTANCE + (float)abs(c->places[n]));
}
