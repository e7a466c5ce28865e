/* A sliding window over the stream: the latest stories, word for word, oldest first. */
#pragma once

#include "base/memory.h"
#include "learn/model/round.h"
#include "meaning/drift/word_table.h"

/* Beside a token's TOKEN_ flags. */
enum {
    PLACE_OPENS_SENTENCE = 1 << 8,
    PLACE_IN_TITLE = 1 << 9,
    PLACE_IN_QUOTATION = 1 << 10,
    PLACE_FUNCTION_WORD = 1 << 11,
    PLACE_REPORTED = 1 << 12,     /* Its sentence says who spoke. */
    PLACE_AMONG_QUOTES = 1 << 13, /* Its sentence has two quotations or more. */
};

typedef struct {
    uint64_t source; /* A hash of it. */
    int32_t day;
    uint32_t first, end; /* Its tokens. */
} recent_story;

typedef struct {
    word_table table;
    recent_story *stories;
    uint32_t *words; /* Numbers in the table. */
    uint16_t *flags;
    uint32_t story_count, story_capacity, token_count, token_capacity;
    double tokens_met, function_words_met; /* They fade with the table's counts. */
} recent_text;

enum { RECENT_TOKEN_BYTES = 12 }; /* With the slack of growing arrays, and a share of a short story's. */

recent_text recent_text_new(void);
void recent_text_free(recent_text *t);

typedef bool story_test(const void *context, const chunk_story *story);
/* Appends the stories that pass. None is dated later than `today`. */
void recent_text_append(recent_text *t, const round_view *round, int32_t today, story_test *passes,
                        const void *context);
/* Removes the oldest stories, and adds the way in which they used their words to the table. */
void recent_text_retire(recent_text *t, uint32_t story_count);
void recent_text_halve(recent_text *t);

void recent_text_save(const recent_text *t, sink *s);
/* Fills a new one. */
void recent_text_load(recent_text *t, source *s);

static inline const word_entry *recent_word(const recent_text *t, uint32_t at)
{
    return &t->table.entries[t->words[at]];
}

/* Asks for a word that a pass over the window will soon reach. */
static inline void recent_look_ahead(const recent_text *t, uint32_t at)
{
    const word_entry *word = recent_word(t, MIN(at + 32, t->token_count - 1));
    __builtin_prefetch(word);
    __builtin_prefetch(&word->classes);
}

/* Whether a capital here would be the writer's choice. */
static inline bool recent_case_tells(const recent_text *t, uint32_t at)
{
    return !(t->flags[at] & (PLACE_OPENS_SENTENCE | PLACE_IN_TITLE));
}

/* Whether there is a token here, with no punctuation between it and the one before. */
static inline bool recent_is_joined(const recent_text *t, uint32_t at)
{
    return at < t->token_count && (t->flags[at] & TOKEN_JOINED) != 0;
}

static inline bool recent_is_content(const recent_text *t, uint32_t at)
{
    return !(t->flags[at] & PLACE_FUNCTION_WORD);
}
