/* A file or pipe as a stream. A pipe pauses when a second of waiting has brought less than a block. */
#pragma once

#include "input/formats/streams/stream.h"

/* Either may be NULL. A failure that one returns ends the stream. */
typedef struct {
    /* After each block, and with size 0 ten times a second while a pipe is silent. */
    status (*advance)(void *context, size_t size, error *err);
    /* When the stream's readers have dealt with a pause, before it waits again. */
    status (*idle)(void *context, error *err);
    void *context;
} file_watcher;

typedef struct {
    stream stream;
    int descriptor;
    file_watcher watcher;
    double waited_s;
    size_t arrived_bytes; /* During that wait. */
    bool paused;
} file_stream;

/* The descriptor stays the caller's. */
file_stream file_stream_of(int descriptor, file_watcher watcher);
