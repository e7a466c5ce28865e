/* A window on bytes that arrive in blocks. Streams stack: a file, its decompression, its decoding. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/scan.h"

#include <stdint.h>

enum { STREAM_BLOCK_BYTES = 64 << 10 };

typedef enum {
    STREAM_MORE,
    STREAM_PAUSED, /* A pipe is slow or quiet: use what there is before asking again. */
    STREAM_ENDED,
} stream_state;

/* A kind of stream is a struct that begins with this one, and starts from {fill}. */
typedef struct stream stream;
struct stream {
    stream_state (*fill)(stream *s); /* Appends to `bytes`. On failure it sets `failure`, and ends. */
    buffer bytes;
    size_t at;         /* Where the window begins. */
    uint64_t newlines; /* Before the window. */
    bool ended, slow;  /* A slow stream has paused before. */
    error failure;
};

void stream_close(stream *s);

/* Valid until the stream is asked for more. */
static inline span stream_window(const stream *s)
{
    return span_after(buffer_span(&s->bytes), s->at);
}

static inline uint64_t stream_line_number(const stream *s)
{
    return s->newlines + 1;
}

stream_state stream_more(stream *s);
void stream_consume(stream *s, size_t size);
/* Waits until the window holds `size` bytes or the stream ends, and returns the window. */
span stream_need(stream *s, size_t size);
/* The same, but a slow stream settles for a window that holds a whole line. */
span stream_peek(stream *s, size_t size);
/* Waits until the window holds a newline or more than bytes_max. `line` is what comes before the newline, or
 * before a clean end, and is not consumed. Gives STREAM_MORE if there is such a line. */
stream_state stream_line(stream *s, size_t bytes_max, span *line);
/* The place in the window of the next `text`, waiting for it. SIZE_MAX if it is not within bytes_max. */
size_t stream_find(stream *s, size_t from, const char *text, size_t bytes_max);
/* Consumes up to the end of the line, however long. */
void stream_skip_line(stream *s);
typedef status line_fn(void *context, span line, error *err);
/* Gives each line in turn, and refuses one past bytes_max. Stops at the first failure, and names its line. */
status stream_each_line(stream *s, size_t bytes_max, line_fn *take, void *context, error *err);
/* OK, or the failure that ended the stream. */
status stream_status(const stream *s, error *err);

/* Borrowed bytes in memory. */
typedef struct {
    stream stream;
    span rest;
} memory_stream;

memory_stream stream_of(span bytes);
