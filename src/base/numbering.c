#include "base/numbering.h"

#include "base/hash.h"
#include "base/memory.h"

enum { SLOTS_MIN = 64 };

/* The slot that has the key, or where it would go. */
static uint32_t *slot_of(const numbering *n, uint64_t key)
{
    size_t mask = n->slot_count - 1, at = hash_mix(key) & mask;
    while (n->slots[at] != NUMBER_NONE && n->keys[n->slots[at]] != key)
        at = (at + 1) & mask;
    return &n->slots[at];
}

static void grow(numbering *n)
{
    n->slot_count = MAX(2 * n->slot_count, (size_t)SLOTS_MIN);
    RESIZE(n->keys, n->slot_count / 2);
    RESIZE(n->slots, n->slot_count);
    memset(n->slots, 0xff, n->slot_count * sizeof *n->slots);
    for (uint32_t number = 0; number < n->count; number++)
        *slot_of(n, n->keys[number]) = number;
}

uint32_t numbering_add(numbering *n, uint64_t key)
{
    if (n->count == n->slot_count / 2)
        grow(n);
    uint32_t *slot = slot_of(n, key);
    if (*slot == NUMBER_NONE) {
        n->keys[n->count] = key;
        *slot = n->count++;
    }
    return *slot;
}

uint32_t numbering_find(const numbering *n, uint64_t key)
{
    return n->count ? *slot_of(n, key) : NUMBER_NONE;
}

void numbering_free(numbering *n)
{
    free(n->keys);
    free(n->slots);
    *n = (numbering){0};
}
