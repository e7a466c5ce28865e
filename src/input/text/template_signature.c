#include "input/text/template_signature.h"

#include "base/hash.h"

enum { BLANK = 1, FIXED_WORDS_MIN = 4, FIXED_WORDS_AROUND_TITLE_MIN = 2 };
enum { BYLINE_TOKENS_MAX = 80, NAMES_ONLY_TOKENS_MAX = 8 };

static uint64_t chain(uint64_t hash, uint64_t word)
{
    return (hash << 7 | hash >> 57) * 5 + word;
}

static bool starts_with(const token *tokens, uint32_t count, const token *wanted, uint32_t wanted_count)
{
    uint32_t same = 0;
    while (same < count && same < wanted_count && tokens[same].hash == wanted[same].hash)
        same++;
    return same == wanted_count;
}

/* 0 unless the sentence has the title in it, with some words of its own. */
static uint64_t signature_around_title(const tokenized_text *r, const sentence *s, const sentence *title)
{
    if (s->token_count < title->token_count + FIXED_WORDS_AROUND_TITLE_MIN)
        return 0;
    const token *tokens = r->tokens + s->first_token;
    uint64_t hash = BLANK;
    for (uint32_t i = 0; i < s->token_count; i++) {
        if (i > 0 &&
            starts_with(tokens + i, s->token_count - i, r->tokens + title->first_token, title->token_count)) {
            for (i += title->token_count; i < s->token_count; i++)
                hash = chain(hash, tokens[i].hash);
            return hash_mix(hash);
        }
        hash = chain(hash, tokens[i].hash);
    }
    return 0;
}

uint64_t signature_of(const tokenized_text *r, const sentence *s, const sentence *title)
{
    uint64_t around_title = title ? signature_around_title(r, s, title) : 0;
    if (around_title)
        return around_title;

    /* The first word has its capital anyway, so it is a name only if the next is one. */
    const token *tokens = r->tokens + s->first_token;
    bool blank =
        (tokens[0].flags & TOKEN_NUMBER) || (s->token_count > 1 && (tokens[1].flags & TOKEN_CAPITAL));
    uint64_t whole = tokens[0].hash, signature = blank ? BLANK : whole;
    uint32_t fixed = !blank;
    for (uint32_t i = 1; i < s->token_count; i++) {
        bool was_blank = blank;
        blank = tokens[i].flags & (TOKEN_CAPITAL | TOKEN_NUMBER);
        uint64_t longer = chain(signature, blank ? BLANK : tokens[i].hash);
        signature = (blank & was_blank) ? signature : longer;
        whole = chain(whole, tokens[i].hash);
        fixed += !blank;
    }
    return hash_mix(fixed >= FIXED_WORDS_MIN ? signature : whole);
}

uint64_t signature_of_byline(const tokenized_text *r, const sentence *s)
{
    if (s->token_count < 3 || s->token_count > BYLINE_TOKENS_MAX)
        return 0;
    const token *tokens = r->tokens + s->first_token;
    uint32_t names = 0, rest = s->token_count - 2;
    for (uint32_t i = 2; i < s->token_count; i++)
        names += (tokens[i].flags & TOKEN_CAPITAL) != 0;
    if (tokens[1].flags & TOKEN_CAPITAL)
        return names == rest && s->token_count <= NAMES_ONLY_TOKENS_MAX ? hash_pair(tokens[0].hash, BLANK)
                                                                        : 0;
    return 2 * names >= rest ? hash_pair(tokens[0].hash, tokens[1].hash) : 0;
}
