#include "meaning/drift/word_table.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/ranking.h"

#include <math.h>

word_table word_table_new(void)
{
    return (word_table){.spellings = vocabulary_new(), .classes = word_classes_new()};
}

void word_table_free(word_table *t)
{
    vocabulary_free(&t->spellings);
    free(t->entries);
    word_classes_free(t->classes);
    *t = (word_table){0};
}

static void add_entry(word_table *t, uint32_t word)
{
    span spelling = vocabulary_spelling(&t->spellings, word);
    word_form singular = word_singular(spelling);
    RESERVE(t->entries, t->capacity, word + 1);
    t->entries[word] = (word_entry){t->spellings.hashes[word], hash_bytes(word_form_span(&singular)),
                                    .classes = word_classes_of(t->classes, spelling)};
}

uint32_t word_table_intern(word_table *t, span spelling, uint64_t hash)
{
    uint32_t word = vocabulary_find(&t->spellings, hash);
    if (word == TERM_NONE) {
        word = vocabulary_add(&t->spellings, spelling, hash, 0);
        add_entry(t, word);
    }
    return word;
}

void word_table_halve(word_table *t)
{
    for (uint32_t word = 0; word < t->spellings.count; word++) {
        t->spellings.counts[word] /= 2;
        for (habit h = 0; h < HABIT_COUNT; h++)
            t->entries[word].habits[h] /= 2;
    }
}

void word_table_prune(word_table *t, uint32_t keep, uint32_t *text, size_t text_count)
{
    uint32_t count = t->spellings.count, *numbers = NEW(uint32_t, count);
    ranked *order = NEW(ranked, count);
    for (uint32_t word = 0; word < count; word++)
        order[word] = (ranked){word, t->spellings.counts[word]};
    for (size_t i = 0; i < text_count; i++)
        order[text[i]].score = INFINITY;
    ranked_sort(order, count);
    for (uint32_t rank = keep; rank < count; rank++)
        numbers[order[rank].id] = isinf(order[rank].score) ? 0 : TERM_NONE;
    renumbering change = {numbers, count, 0};
    for (uint32_t word = 0; word < count; word++)
        if (numbers[word] != TERM_NONE)
            numbers[word] = change.new_count++;
    vocabulary_renumber(&t->spellings, &change);
    renumber_items(&change, t->entries, sizeof *t->entries);
    for (size_t i = 0; i < text_count; i++)
        text[i] = numbers[text[i]];
    free(order);
    free(numbers);
}

void word_table_save(const word_table *t, sink *s)
{
    vocabulary_save(&t->spellings, s);
    for (uint32_t word = 0; word < t->spellings.count; word++)
        PUT_ARRAY(s, t->entries[word].habits, HABIT_COUNT);
}

static bool is_count(float value)
{
    return value >= 0 && isfinite(value);
}

void word_table_load(word_table *t, source *s)
{
    vocabulary_load(&t->spellings, s);
    for (uint32_t word = 0; word < t->spellings.count && !s->failed; word++) {
        add_entry(t, word);
        GET_ARRAY(s, t->entries[word].habits, HABIT_COUNT);
        source_require(s, is_count(t->spellings.counts[word]));
        for (habit h = 0; h < HABIT_COUNT; h++)
            source_require(s, is_count(t->entries[word].habits[h]));
    }
}
