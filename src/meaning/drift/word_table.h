/* The words that the detector has met, and how each was used before the window. It is apart from the model's
 * vocabulary because a new word matters most while it is still too rare for that. */
#pragma once

#include "learn/sketch/vocabulary.h"
#include "meaning/drift/word_class.h"

typedef enum {
    HABIT_USES,
    HABIT_CASED,   /* Uses at which a capital would tell, */
    HABIT_CAPITAL, /* and those of them that had one. */
    HABIT_PREDICATIVE,
    HABIT_AS_VERB,
    HABIT_ENDS_PHRASE, /* Before punctuation or a function word. */
    HABIT_COUNT,
} habit;

typedef struct {
    uint64_t hash, singular_hash;
    float habits[HABIT_COUNT];
    uint16_t classes; /* WORD_ flags. */
} word_entry;

typedef struct {
    vocabulary spellings; /* Its counts are of all uses, the window's too. */
    word_entry *entries;
    uint32_t capacity;
    word_classes *classes;
} word_table;

enum { WORD_TABLE_ENTRY_BYTES = 160 }; /* With the slack of growing arrays. */

word_table word_table_new(void);
void word_table_free(word_table *t);

/* The word's number, after adding it if need be. The hash is hash_bytes of the spelling. */
uint32_t word_table_intern(word_table *t, span spelling, uint64_t hash);
void word_table_halve(word_table *t);
/* Forgets the rarest words, down to `keep`, but none of those in `text`, which is renumbered. */
void word_table_prune(word_table *t, uint32_t keep, uint32_t *text, size_t text_count);

void word_table_save(const word_table *t, sink *s);
/* Fills a new table. */
void word_table_load(word_table *t, source *s);
