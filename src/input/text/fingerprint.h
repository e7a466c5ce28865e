/* What is remembered of a story, and the judgement whether another is a copy of it. */
#pragma once

#include "base/document.h"
#include "input/text/tokenized_text.h"

enum { FINGERPRINT_KEYS = 8, PROBES = 14, FINGERPRINT_STORED_BYTES = 176 };

typedef struct {
    uint64_t story;
    int64_t time_s; /* Of its latest copy. */
    uint32_t source_hash, title_hash;
    uint32_t sample_below; /* Only smaller shingles are in `text`. */
    uint32_t title_words;
    uint32_t keys[FINGERPRINT_KEYS];     /* To find it by. 0 is no key. */
    uint64_t title[2], lead[4], text[8]; /* Bloom filters: of words, shingles and shingles. */
} fingerprint;

/* A document made ready for comparing. Start from {0}. It borrows the tokenized text until it is filled
 * again. */
typedef struct {
    fingerprint print;
    uint32_t probes[PROBES]; /* An original probably has one of these among its keys. 0 is no probe. */
    const token *title, *lead;
    uint32_t lead_count;
    bool thin; /* It has so little text that its title stands in for it. */
    uint32_t *shingles;
    size_t shingle_count, shingle_capacity;
} suspect;

/* Leaves out what is marked as furniture. */
void suspect_fill(suspect *s, const document *doc, const tokenized_text *r);
void suspect_free(suspect *s);
bool suspect_copies(const suspect *s, const fingerprint *original);
/* Whether a copy might instead be the next article under an outlet's standing blurb. */
bool suspect_may_be_blurb(const suspect *s, const fingerprint *original);

void fingerprint_put(sink *s, const fingerprint *print);
fingerprint fingerprint_get(source *s);
