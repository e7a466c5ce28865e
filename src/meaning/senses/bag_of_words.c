#include "meaning/senses/bag_of_words.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/scan.h"

#include <math.h>

void bag_add(bag *b, uint64_t word, float weight)
{
    RESERVE(b->items, b->capacity, b->count + 1);
    b->items[b->count++] = (bag_item){word, weight};
}

static int by_word(const void *a, const void *b)
{
    return COMPARE(((const bag_item *)a)->word, ((const bag_item *)b)->word);
}

static int heaviest_first(const void *left, const void *right)
{
    const bag_item *a = left, *b = right;
    return a->weight != b->weight ? COMPARE(b->weight, a->weight) : by_word(a, b);
}

/* Words are hashes already, so they index an open-addressed table as they are. */
static void sum_weights(bag *b)
{
    size_t size = 2 * b->count + 1, distinct = 0;
    uint32_t *slots = NEW(uint32_t, size); /* Each is a place in `items`, plus 1. */
    for (size_t i = 0; i < b->count; i++) {
        bag_item item = b->items[i];
        size_t at = item.word % size;
        while (slots[at] && b->items[slots[at] - 1].word != item.word)
            at = (at + 1) % size;
        if (slots[at]) {
            b->items[slots[at] - 1].weight += item.weight;
        } else {
            b->items[distinct++] = item;
            slots[at] = (uint32_t)distinct;
        }
    }
    b->count = distinct;
    free(slots);
}

void bag_close(bag *b, size_t limit)
{
    if (!b->count)
        return;
    sum_weights(b);
    if (b->count > limit)
        qsort(b->items, b->count, sizeof *b->items, heaviest_first);
    b->count = b->capacity = MIN(b->count, limit);
    qsort(b->items, b->count, sizeof *b->items, by_word);
    RESIZE(b->items, b->count);
}

float bag_weight(const bag *b, uint64_t word)
{
    const bag_item *found =
        b->count ? bsearch(&(bag_item){word, 0}, b->items, b->count, sizeof *b->items, by_word) : NULL;
    return found ? found->weight : 0;
}

bag bag_of_words(span words)
{
    bag b = {0};
    while (words.size)
        bag_add(&b, hash_bytes(span_split(&words, ' ')), 1);
    bag_close(&b, SIZE_MAX);
    return b;
}

bag bag_copy(const bag *b)
{
    return b->count ? (bag){COPY(b->items, b->count), b->count, b->count} : (bag){0};
}

void bag_free(bag *b)
{
    free(b->items);
    *b = (bag){0};
}

void bag_put(sink *s, const bag *b)
{
    put_u32(s, (uint32_t)b->count);
    for (size_t i = 0; i < b->count; i++) {
        put_u64(s, b->items[i].word);
        put_f32(s, b->items[i].weight);
    }
}

bag bag_get(source *s)
{
    size_t count = get_count(s, sizeof(uint64_t) + sizeof(float));
    bag b = {NEW(bag_item, count), count, count};
    for (size_t i = 0; i < count; i++) {
        b.items[i].word = get_u64(s);
        b.items[i].weight = get_f32(s);
        source_require(s, isfinite(b.items[i].weight) && (!i || b.items[i - 1].word < b.items[i].word));
    }
    return b;
}
