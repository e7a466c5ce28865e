/* A structural index of text, after simdjson (Langdale and Lemire 2019): one pass of vector instructions
 * turns bytes into bitmaps, so that the tokeniser jumps from word to word, and looks only where it must. */
#pragma once

#include "base/span.h"

#include <stdint.h>

enum { BLOCK_BYTES = 64 };

/* Bit i stands for byte i of a block. Letters and digits are ASCII's. */
typedef struct {
    uint64_t letters, digits, spaces, hyphens;
    uint64_t beyond_ascii;
    uint64_t stops; /* '.', '?', '!' and control characters. */
} byte_classes;

/* The kernel. It also copies the bytes, in ASCII lower case. */
typedef void classify_fn(const char *text, size_t blocks, char *lowered, byte_classes *out);
classify_fn classify_plain; /* The reference. */
classify_fn *classify_best(void);

/* Start from {0}. */
typedef struct {
    span text;
    /* Where each run of letters and digits starts and then ends, followed by UINT32_MAX. */
    uint32_t *edges;
    /* These three are bitmaps. */
    uint64_t *spaces;
    uint64_t *stops; /* Where a sentence may end. */
    /* Where a word may be something other than such a run, as in don't, 3rd, COVID-19 and café. Between two
     * spaces with no such bit, the runs are the words, and those that start with a digit are numbers. */
    uint64_t *irregular;
    size_t edge_capacity, block_capacity;
} structural_index;

/* Borrows the text, and writes it in ASCII lower case to `lowered`. */
void structural_index_fill(structural_index *index, span text, char *lowered);
void structural_index_free(structural_index *index);

/* The first set bit from `at` on, or `end` if that comes sooner. */
static inline uint32_t bitmap_next(const uint64_t *bitmap, uint32_t at, uint32_t end)
{
    uint64_t bits = bitmap[at / BLOCK_BYTES] >> at % BLOCK_BYTES;
    while (!bits && (at = (at / BLOCK_BYTES + 1) * BLOCK_BYTES) < end)
        bits = bitmap[at / BLOCK_BYTES];
    at += bits ? (uint32_t)__builtin_ctzll(bits) : 0;
    return at < end ? at : end;
}

/* The last set bit up to `at`, or `start` if that comes later. */
static inline uint32_t bitmap_previous(const uint64_t *bitmap, uint32_t at, uint32_t start)
{
    uint64_t bits = bitmap[at / BLOCK_BYTES] << (BLOCK_BYTES - 1 - at % BLOCK_BYTES);
    while (!bits && at / BLOCK_BYTES > start / BLOCK_BYTES) {
        at = at / BLOCK_BYTES * BLOCK_BYTES - 1;
        bits = bitmap[at / BLOCK_BYTES];
    }
    at = bits ? at - (uint32_t)__builtin_clzll(bits) : 0;
    return at > start ? at : start;
}
