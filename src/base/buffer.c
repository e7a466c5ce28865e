#include "base/buffer.h"

#include "base/memory.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

char *buffer_extend(buffer *b, size_t size)
{
    RESERVE(b->data, b->capacity, b->size + size + 1);
    b->size += size;
    b->data[b->size] = '\0';
    return b->data + b->size - size;
}

void buffer_append(buffer *b, const void *data, size_t size)
{
    char *room = buffer_extend(b, size);
    if (size)
        memcpy(room, data, size);
}

void buffer_printf(buffer *b, const char *format, ...)
{
    va_list args, again;
    va_start(args, format);
    va_copy(again, args);
    int size = vsnprintf(NULL, 0, format, args);
    if (size >= 0)
        vsnprintf(buffer_extend(b, (size_t)size), (size_t)size + 1, format, again);
    va_end(again);
    va_end(args);
}

void buffer_truncate(buffer *b, size_t size)
{
    assert(size <= b->size);
    b->size = size;
    if (b->data)
        b->data[size] = '\0';
}

void buffer_free(buffer *b)
{
    free(b->data);
    *b = (buffer){0};
}
