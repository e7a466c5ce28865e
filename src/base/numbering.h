/* Gives 64-bit keys the numbers 0, 1, 2... as they first come, so that what is known of each can lie in plain
 * arrays. A hash table with linear probing. Start from {0}. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NUMBER_NONE UINT32_MAX

typedef struct {
    uint64_t *keys; /* By number. */
    uint32_t count;
    uint32_t *slots;
    size_t slot_count;
} numbering;

/* A new key gets the number that `count` had. */
uint32_t numbering_add(numbering *n, uint64_t key);
/* NUMBER_NONE if it was never added. */
uint32_t numbering_find(const numbering *n, uint64_t key);
void numbering_free(numbering *n);
