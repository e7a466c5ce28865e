/* Borrowed bytes, with no terminator. */
#pragma once

#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *data; /* May be NULL when size is 0. */
    size_t size;
} span;

/* For printf's "%.*s". */
#define SPAN_ARGS(s) (int)(s).size, (s).size ? (s).data : ""

static inline span span_of(const char *text)
{
    return (span){text, text ? strlen(text) : 0};
}

static inline bool span_equal(span a, span b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}
