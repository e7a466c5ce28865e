#include "input/text/tokenized_text.h"

#include "base/memory.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { TOKEN_STORED_BYTES = 12, SENTENCE_STORED_BYTES = 16 };

void tokenized_text_free(tokenized_text *r)
{
    free(r->tokens);
    free(r->sentences);
    buffer_free(&r->spellings);
    *r = (tokenized_text){0};
}

/* This is hash_bytes, inlined for one range of sizes. */
static inline __attribute__((always_inline)) void hash_each(const char *spellings, token *const *tokens,
                                                            size_t count, size_t size_min, size_t size_max)
{
    for (size_t i = 0; i < count; i++) {
        size_t size = tokens[i]->spelling_size;
        if (size < size_min || size > size_max)
            __builtin_unreachable();
        tokens[i]->hash = XXH3_64bits(spellings + tokens[i]->spelling_at, size);
    }
}

/* XXH3 takes one path up to 3 bytes and another up to 8. In the order of the text the processor would guess
 * wrong at every other word, so the tokens are first parted by size. */
void tokenized_text_hash_tokens(tokenized_text *r)
{
    enum { BATCH = 256, SHORT_MAX = 3, MIDDLE_MAX = 8 };
    for (uint32_t first = 0; first < r->token_count; first += BATCH) {
        token *shorter[BATCH], *middle[BATCH], *longer[BATCH];
        size_t shorter_count = 0, middle_count = 0, longer_count = 0;
        for (token *t = r->tokens + first, *end = t + MIN(r->token_count - first, BATCH); t < end; t++) {
            bool is_shorter = t->spelling_size <= SHORT_MAX, is_longer = t->spelling_size > MIDDLE_MAX;
            shorter[shorter_count] = middle[middle_count] = longer[longer_count] = t;
            shorter_count += is_shorter;
            middle_count += is_shorter == is_longer;
            longer_count += is_longer;
        }
        hash_each(r->spellings.data, shorter, shorter_count, 1, SHORT_MAX);
        hash_each(r->spellings.data, middle, middle_count, SHORT_MAX + 1, MIDDLE_MAX);
        hash_each(r->spellings.data, longer, longer_count, MIDDLE_MAX + 1, TOKEN_BYTES_MAX);
    }
}

/* Hashes and each sentence's first token are not stored: they follow from the rest. */
void tokenized_text_put(sink *s, const tokenized_text *r)
{
    put_span(s, buffer_span(&r->spellings));
    put_u32(s, r->token_count);
    for (uint32_t i = 0; i < r->token_count; i++) {
        const token *t = &r->tokens[i];
        uint32_t packed = t->typed_size | (uint32_t)t->spelling_size << 16 | (uint32_t)t->flags << 24;
        uint32_t fields[] = {t->spelling_at, t->typed_at, packed};
        PUT_ARRAY(s, fields, COUNT_OF(fields));
    }
    put_u32(s, r->sentence_count);
    for (uint32_t i = 0; i < r->sentence_count; i++) {
        const sentence *line = &r->sentences[i];
        uint32_t fields[] = {line->token_count, line->typed_at, line->typed_size, line->flags};
        PUT_ARRAY(s, fields, COUNT_OF(fields));
    }
}

static bool lies_within(uint64_t at, uint64_t size, uint64_t start, uint64_t end)
{
    return at >= start && at + size <= end;
}

static bool is_spelling(span spelling)
{
    for (size_t i = 0; i < spelling.size; i++)
        if ((unsigned char)spelling.data[i] <= ' ' || spelling.data[i] == '_')
            return false;
    return spelling.size > 0 && spelling.size <= TOKEN_BYTES_MAX;
}

static void get_tokens(source *s, tokenized_text *r)
{
    r->token_count = get_count(s, TOKEN_STORED_BYTES);
    RESERVE(r->tokens, r->token_capacity, (size_t)r->token_count);
    for (uint32_t i = 0; i < r->token_count; i++) {
        uint32_t fields[3];
        GET_ARRAY(s, fields, COUNT_OF(fields));
        token t = {.spelling_at = fields[0],
                   .typed_at = fields[1],
                   .typed_size = (uint16_t)fields[2],
                   .spelling_size = (uint8_t)(fields[2] >> 16),
                   .flags = (uint8_t)(fields[2] >> 24)};
        if (!source_require(s, lies_within(t.spelling_at, t.spelling_size, 0, r->spellings.size) &&
                                   is_spelling(token_spelling(r, &t))))
            return;
        r->tokens[i] = t;
    }
}

/* The tokens of a sentence lie inside it, in order, and the first is joined to nothing. */
static bool holds_its_tokens(const tokenized_text *r, const sentence *line)
{
    const token *tokens = r->tokens + line->first_token;
    uint64_t at = line->typed_at, end = at + line->typed_size;
    for (uint32_t i = 0; i < line->token_count; i++) {
        if (!lies_within(tokens[i].typed_at, tokens[i].typed_size, at, end))
            return false;
        at = (uint64_t)tokens[i].typed_at + tokens[i].typed_size;
    }
    return !(tokens[0].flags & TOKEN_JOINED);
}

static void get_sentences(source *s, size_t title_bytes, size_t text_bytes, tokenized_text *r)
{
    r->sentence_count = get_count(s, SENTENCE_STORED_BYTES);
    RESERVE(r->sentences, r->sentence_capacity, (size_t)r->sentence_count);
    uint32_t next_token = 0;
    for (uint32_t i = 0; i < r->sentence_count; i++) {
        uint32_t fields[4];
        GET_ARRAY(s, fields, COUNT_OF(fields));
        sentence line = {next_token, fields[0], fields[1], fields[2], (uint8_t)fields[3]};
        size_t typed_bytes = line.flags & SENTENCE_TITLE ? title_bytes : text_bytes;
        if (!source_require(s, fields[3] <= (SENTENCE_TITLE | SENTENCE_PARAGRAPH | SENTENCE_FURNITURE) &&
                                   line.token_count > 0 &&
                                   lies_within(next_token, line.token_count, 0, r->token_count) &&
                                   lies_within(line.typed_at, line.typed_size, 0, typed_bytes) &&
                                   holds_its_tokens(r, &line)))
            return;
        r->sentences[i] = line;
        next_token += line.token_count;
    }
    source_require(s, next_token == r->token_count);
}

void tokenized_text_get(source *s, size_t title_bytes, size_t text_bytes, tokenized_text *out)
{
    uint32_t spelling_bytes = get_count(s, 1);
    buffer_truncate(&out->spellings, 0);
    get_bytes(s, buffer_extend(&out->spellings, spelling_bytes), spelling_bytes);
    get_tokens(s, out);
    get_sentences(s, title_bytes, text_bytes, out);
    if (s->failed)
        out->token_count = out->sentence_count = 0;
    tokenized_text_hash_tokens(out);
}
