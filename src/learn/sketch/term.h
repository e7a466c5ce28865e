/* Terms are the words and phrases of the vocabulary, known by number. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define TERM_NONE UINT32_MAX

enum {
    TERM_PHRASE = 1,
    TERM_NUMBER = 2, /* It has no letter. */
};

/* When terms leave, the rest close ranks in the same order. */
typedef struct {
    const uint32_t *numbers; /* For each old term its new number, or TERM_NONE. */
    uint32_t old_count, new_count;
} renumbering;

/* Applies a renumbering to an array that has item_bytes for each term. */
void renumber_items(const renumbering *change, void *items, size_t item_bytes);
