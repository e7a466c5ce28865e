/* A structural index of text, after simdjson (Langdale and Lemire 2019): one pass of vector instructions
 * turns bytes into bitmaps, so that the tokeniser jumps from word to word, and looks only where it must. */
#pragma once

#include "input/text/tokenized_text.h"

#include <stdint.h>

enum { BLOCK_BYTES = 64, MARGIN_BYTES = 3 };

/* Bit i stands for byte i of a block. Letters and digits are ASCII's. */
typedef struct {
    uint64_t letters, digits, spaces, hyphens, controls, stops, beyond_ascii;
    uint64_t typographic; /* The first of the three bytes of a dash or a double quotation mark. */
} byte_classes;

/* The kernel, which reads MARGIN_BYTES to either side. For each byte it also writes its ASCII lower case, and
 * the flags of a plain word that starts there. Those hold TOKEN_JOINED or TOKEN_SET_OFF only after a usual
 * gap: a space, a hyphen, or a comma and a space. */
typedef void classify_fn(const char *text, size_t blocks, char *lowered, uint8_t *flags, byte_classes *out);
classify_fn classify_plain; /* The reference. */
classify_fn *classify_best(void);

/* Start from {0}. */
typedef struct {
    span text;
    /* Where each run of letters and digits starts and then ends, followed by UINT32_MAX. */
    uint32_t *edges;
    uint8_t *flags; /* The kernel's, for each byte. */
    /* These three are bitmaps. */
    uint64_t *spaces;
    uint64_t *stops; /* Where a sentence may end. */
    /* Where a word may be something other than such a run, as in don't, 3rd, COVID-19 and café. Between two
     * spaces with no such bit, the runs are the words, and those that start with a digit are numbers. */
    uint64_t *irregular;
    size_t edge_capacity, block_capacity;
} structural_index;

/* Borrows the text, which is not empty, and writes it in ASCII lower case to `lowered`. */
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
