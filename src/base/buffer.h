/* Growing bytes. Start from {0}. The contents are always followed by a NUL, once anything was added. */
#pragma once

#include "base/span.h"

typedef struct {
    char *data;
    size_t size, capacity;
} buffer;

/* Adds `size` uninitialised bytes and returns them. Earlier pointers into the buffer become invalid. */
char *buffer_extend(buffer *b, size_t size);
void buffer_append(buffer *b, const void *data, size_t size);
__attribute__((format(printf, 2, 3))) void buffer_printf(buffer *b, const char *format, ...);
/* Shortens the contents and keeps the memory. */
void buffer_truncate(buffer *b, size_t size);
void buffer_free(buffer *b);

static inline span buffer_span(const buffer *b)
{
    return (span){b->data, b->size};
}
