/* A sentence is three varints: the step from the end of the one before, with the flags in its low bits; its
 * size in bytes; and the positions that it takes. */
#include "keep/archive/sentences.h"

#include "base/varint.h"

enum { FLAG_BITS = 3 };

static uint64_t end_of(const sentence_entry *s)
{
    return (uint64_t)s->typed_at + s->typed_size;
}

void sentence_table_append(buffer *table, const sentence_entry *before, const sentence_entry *s)
{
    char bytes[3 * VARINT_BYTES_MAX];
    char *end = varint_write(bytes, delta_encode(end_of(before), s->typed_at) << FLAG_BITS | s->flags);
    end = varint_write(varint_write(end, s->typed_size), s->position_count);
    buffer_append(table, bytes, (size_t)(end - bytes));
}

bool sentence_table_find(span table, uint32_t first_position, uint32_t position, sentence_entry *out)
{
    source in = source_of(table);
    *out = (sentence_entry){.position = first_position};
    while (in.left_bytes > 0) {
        uint64_t head = get_varint(&in);
        out->position += out->position_count;
        out->flags = head & ((1 << FLAG_BITS) - 1);
        out->typed_at = (uint32_t)delta_decode(end_of(out), head >> FLAG_BITS);
        out->typed_size = (uint32_t)get_varint(&in);
        out->position_count = (uint32_t)get_varint(&in);
        if (position - out->position < out->position_count)
            return !in.failed;
    }
    return false;
}
