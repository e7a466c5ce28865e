/* Variable-length integers (LEB128): seven bits a byte, lowest first. */
#pragma once

#include "base/codec.h"

enum { VARINT_BYTES_MAX = 10 };

/* Returns the end of what it wrote. */
static inline char *varint_write(char *at, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *at++ = (char)(value | 0x80);
    *at++ = (char)value;
    return at;
}

static inline void varint_append(buffer *b, uint64_t value)
{
    char bytes[VARINT_BYTES_MAX];
    buffer_append(b, bytes, (size_t)(varint_write(bytes, value) - bytes));
}

/* Only for a source in memory. */
static inline uint64_t get_varint(source *s)
{
    uint8_t *bytes = s->context;
    uint64_t value = 0;
    if (s->left_bytes > 0 && bytes[0] < 0x80) {
        s->context = bytes + 1;
        s->left_bytes--;
        return bytes[0];
    }
    for (unsigned i = 0; i < s->left_bytes && i < VARINT_BYTES_MAX; i++) {
        value |= (uint64_t)(bytes[i] & 0x7f) << 7 * i;
        if (bytes[i] < 0x80) {
            s->context = bytes + i + 1;
            s->left_bytes -= i + 1;
            return value;
        }
    }
    s->failed = true;
    s->left_bytes = 0;
    return 0;
}

/* Zigzag coding of `value - previous`, modulo 2^64, so that a small step either way is a small number. */
static inline uint64_t delta_encode(uint64_t previous, uint64_t value)
{
    uint64_t step = value - previous;
    return step << 1 ^ (0 - (step >> 63));
}

static inline uint64_t delta_decode(uint64_t previous, uint64_t code)
{
    return previous + (code >> 1 ^ (0 - (code & 1)));
}
