#include "keep/archive/positions.h"

enum { POSITION_BYTES_MAX = 5 };

span positions_encode(const uint32_t *positions, size_t count, uint32_t shift, buffer *scratch)
{
    size_t room = VARINT_BYTES_MAX + count * POSITION_BYTES_MAX;
    if (scratch->size < room)
        buffer_extend(scratch, room - scratch->size);
    char *body = scratch->data + VARINT_BYTES_MAX, *end = body;
    uint32_t first = positions[0] + shift;
    if (count == 1)
        return (span){body, (size_t)(varint_write(body, (uint64_t)first << 1 | 1) - body)};
    end = varint_write(end, first);
    for (size_t i = 1; i < count; i++)
        end = varint_write(end, positions[i] - positions[i - 1]);
    char head[VARINT_BYTES_MAX];
    size_t head_size = (size_t)(varint_write(head, (uint64_t)(end - body) << 1) - head);
    memcpy(body - head_size, head, head_size);
    return (span){body - head_size, head_size + (size_t)(end - body)};
}

void positions_decode(span coded, position_list *list)
{
    RESERVE(list->items, list->capacity, list->count + coded.size + 1);
    source in = source_of(coded);
    uint64_t head = get_varint(&in);
    if (head & 1)
        list->items[list->count++] = (uint32_t)(head >> 1);
    for (uint32_t position = 0; in.left_bytes;)
        list->items[list->count++] = position += (uint32_t)get_varint(&in);
}

/* Each varint has one byte without the high bit. */
size_t positions_count(span coded)
{
    size_t ends = 0;
    for (size_t i = 0; i < coded.size; i++)
        ends += !(coded.data[i] & 0x80);
    return ends - (ends > 1);
}
