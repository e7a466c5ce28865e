/* Little-endian numbers and arrays, to and from a stream of bytes. State is saved to a sink and loaded from
 * a source, so the algorithms never learn whether it is a file, a hash or memory. */
#pragma once

#include "base/buffer.h"

#include <assert.h>
#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "arrays of numbers are stored as they lie in memory");

/* Writing cannot fail here: a sink remembers its first failure for its owner. */
typedef struct {
    void (*write)(void *context, const void *data, size_t size);
    void *context;
} sink;

sink sink_to_buffer(buffer *b);
/* For bytes and for arrays of plain numbers, never of structs. */
void put_bytes(sink *s, const void *data, size_t size);
void put_u32(sink *s, uint32_t value);
void put_u64(sink *s, uint64_t value);
void put_i64(sink *s, int64_t value);
void put_f32(sink *s, float value);
void put_f64(sink *s, double value);
/* A u32 size, then the bytes. */
void put_span(sink *s, span value);
#define PUT_ARRAY(s, items, count) put_bytes((s), (items), (count) * sizeof *(items))

/* After the first failure every read gives zeros, so a loader checks `failed` once, at its end. It sets
 * `failed` itself, through source_require, for a value that makes no sense. */
typedef struct {
    /* Fills data with the next `size` bytes. NULL when the source is the memory at `context`. */
    bool (*read)(void *context, void *data, size_t size);
    void *context;
    uint64_t left_bytes;
    bool failed;
} source;

source source_of(span bytes);
void get_bytes(source *s, void *data, size_t size);
uint32_t get_u32(source *s);
uint64_t get_u64(source *s);
int64_t get_i64(source *s);
float get_f32(source *s);
double get_f64(source *s);
/* A u32 count of items that take at least item_bytes each. Fails if so many cannot be left, which makes it
 * safe to allocate from. */
uint32_t get_count(source *s, size_t item_bytes);
span get_span(source *s);
#define GET_ARRAY(s, items, count) get_bytes((s), (items), (count) * sizeof *(items))

/* Fails the source unless the condition holds. Returns whether all is still well. */
static inline bool source_require(source *s, bool condition)
{
    s->failed |= !condition;
    return !s->failed;
}

/* The next bytes in place, without copying. Only for a source in memory. */
static inline span get_view(source *s, size_t size)
{
    assert(!s->read);
    if (!source_require(s, size <= s->left_bytes) || size == 0)
        return (span){0};
    span view = {s->context, size};
    s->context = (char *)s->context + size;
    s->left_bytes -= size;
    return view;
}
