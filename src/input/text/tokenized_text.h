/* A document read into sentences and tokens: what an ingest worker hands to the learner. */
#pragma once

#include "base/codec.h"

#include <stdint.h>

enum { TOKEN_BYTES_MAX = 64 }; /* A longer word is no token. */

enum {
    TOKEN_CAPITAL = 1, /* Typed with a capital first letter. */
    TOKEN_JOINED = 2,  /* Only spaces or a hyphen part it from the token before, in the same sentence. */
    TOKEN_NUMBER = 4,  /* It has no letter. */
    TOKEN_OPENS_QUOTE = 8,
    TOKEN_CLOSES_QUOTE = 16,
    TOKEN_HYPHENATED = 32,      /* It is joined to the token before by a hyphen. */
    TOKEN_SET_OFF = 64,         /* A comma, a dash or an opening bracket comes before it. */
    TOKEN_SECOND_CAPITAL = 128, /* As in NATO and iPad. */
};

typedef struct {
    uint64_t hash;        /* hash_bytes of the spelling. */
    uint32_t spelling_at; /* The normalised spelling, in the tokenized text's `spellings`. It has no space or
                             '_'. */
    uint32_t typed_at;    /* The word as typed, in the title or text that holds its sentence. */
    uint16_t typed_size;
    uint8_t spelling_size;
    uint8_t flags;
} token;

enum {
    SENTENCE_TITLE = 1,     /* It lies in the title, not the text. */
    SENTENCE_PARAGRAPH = 2, /* It opens a paragraph. */
    SENTENCE_FURNITURE = 4, /* A footer, byline or template, not to be learned. Set by repeats_admit. */
};

typedef struct {
    uint32_t first_token, token_count; /* At least one token. */
    uint32_t typed_at, typed_size;
    uint8_t flags;
} sentence;

/* Start from {0}. Owns its arrays, which keep their memory when it is filled again. */
typedef struct {
    token *tokens;
    sentence *sentences;
    uint32_t token_count, token_capacity, sentence_count, sentence_capacity;
    buffer spellings;
} tokenized_text;

static inline span token_spelling(const tokenized_text *r, const token *t)
{
    return (span){r->spellings.data + t->spelling_at, t->spelling_size};
}

void tokenized_text_free(tokenized_text *r);
/* Gives every token the hash of its spelling. */
void tokenized_text_hash_tokens(tokenized_text *r);

void tokenized_text_put(sink *s, const tokenized_text *r);
/* Refills *out with a tokenized text of a document whose title and text have these sizes. Every count and
 * offset is checked, since another host may have sent it. A bad one fails the source and leaves *out empty.
 */
void tokenized_text_get(source *s, size_t title_bytes, size_t text_bytes, tokenized_text *out);
