/* A bag of words: weights by the hashes of spellings. A direction that is kept as a weighted sum of words
 * moves with the embedding, and means the same in one that is learned afresh. */
#pragma once

#include "base/codec.h"

typedef struct {
    uint64_t word;
    float weight;
} bag_item;

/* Start from {0}. */
typedef struct {
    bag_item *items;
    size_t count, capacity;
} bag;

/* After adding, call bag_close before anything else. */
void bag_add(bag *b, uint64_t word, float weight);
/* Sums the weights of each word, and keeps the `limit` heaviest. */
void bag_close(bag *b, size_t limit);
/* Zero for a word that it lacks. */
float bag_weight(const bag *b, uint64_t word);
/* Of spellings that are parted by spaces, each with the weight 1. */
bag bag_of_words(span words);
bag bag_copy(const bag *b);
void bag_free(bag *b);

void bag_put(sink *s, const bag *b);
bag bag_get(source *s);
