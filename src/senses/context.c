#include "senses/context.h"

#include "base/memory.h"
#include "base/scan.h"
#include "senses/forms.h"

static const double SMOOTHING = 1e-3; /* A term of this relative frequency weighs a half. */
static const float HALF_WEIGHT_DISTANCE = 5;

/* Where a term stands in a text. */
typedef struct {
    uint32_t first, count;
} stretch;

static bool spells(span wanted, span typed, bool inflected)
{
    return inflected ? forms_related(wanted, typed) : span_equal(wanted, typed);
}

/* How many tokens from `at` spell the term, or 0. Only its last word may be inflected. */
static uint32_t match_at(const reading *text, uint32_t at, span term, bool inflected)
{
    for (uint32_t i = at; i < text->token_count; i++) {
        span typed = token_spelling(text, &text->tokens[i]);
        span word = span_split(&term, '_');
        if (!term.size)
            return spells(word, typed, inflected) ? i - at + 1 : 0;
        if (!span_equal(word, typed))
            return 0;
    }
    return 0;
}

static stretch locate(const reading *text, span term)
{
    for (int inflected = 0; inflected < 2; inflected++) {
        for (uint32_t at = 0; at < text->token_count; at++) {
            uint32_t count = match_at(text, at, term, inflected);
            if (count)
                return (stretch){at, count};
        }
    }
    return (stretch){0, 0};
}

/* A capital tells nothing at the start of a sentence or in a headline that has one on every word, and its
 * absence tells nothing in text that has none at all. */
static casing casing_at(const reading *text, uint32_t at)
{
    const sentence *s = text->sentences;
    while (at >= s->first_token + s->token_count)
        s++;
    uint32_t capitals = 0, long_lower = 0;
    for (const token *t = text->tokens + s->first_token; t < text->tokens + s->first_token + s->token_count;
         t++) {
        capitals += (t->flags & TOKEN_CAPITAL) != 0;
        long_lower += !(t->flags & (TOKEN_CAPITAL | TOKEN_NUMBER)) && t->spelling_size > 3;
    }
    if (text->tokens[at].flags & TOKEN_CAPITAL)
        return at == s->first_token || long_lower == 0 ? CASING_UNKNOWN : CASING_CAPITAL;
    return capitals ? CASING_LOWER : CASING_UNKNOWN;
}

context context_of(const lexicon *lex, uint32_t term, const reading *text)
{
    stretch use = locate(text, lexicon_spelling(lex, term));
    context c = {.token_count = text->token_count, .found = use.count > 0};
    if (c.found)
        c.typed = casing_at(text, use.first);
    uint32_t after = use.first + use.count;
    uint32_t begin = use.first - MIN(use.first, CONTEXT_REACH);
    uint32_t end = MIN(after + (c.found ? CONTEXT_REACH : 2 * CONTEXT_REACH), text->token_count);
    for (uint32_t at = begin; at < end; at++) {
        uint32_t word = lexicon_find_hash(lex, text->tokens[at].hash);
        if (word == TERM_NONE || word == term || (at >= use.first && at < after))
            continue;
        int place = at < use.first ? -(int)(use.first - at) : (int)(at - after) + 1;
        c.places[c.word_count] = (int8_t)(c.found ? place : CONTEXT_REACH);
        c.words[c.word_count++] = word;
    }
    return c;
}

float context_weight(const lexicon *lex, uint32_t term)
{
    return (float)(SMOOTHING / (SMOOTHING + lex->counts[term] / MAX(lex->tokens, 1)));
}

float context_nearness(const context *c, uint32_t n)
{
    return HALF_WEIGHT_DISTANCE / (HALF_WEIGHT_DISTANCE + (float)abs(c->places[n]));
}
