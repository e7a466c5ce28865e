/* Bytes set aside to be read back. They go to a private file that has no name, so nothing outlives the
 * process, and a small amount never leaves memory. */
#pragma once

#include "input/formats/streams/stream.h"

/* Start from {folder}. A NULL folder is $TMPDIR, or else /var/tmp. */
typedef struct {
    const char *folder;
    buffer tail; /* What follows the bytes in the file. */
    uint64_t file_bytes;
    int descriptor;
    bool opened;
} spool;

status spool_append(spool *s, span bytes, error *err);
/* Replaces the contents of `out` with bytes that were appended. */
status spool_read(const spool *s, uint64_t at, size_t size, buffer *out, error *err);
/* Gives back the memory and the disk. The spool can be used again. */
void spool_clear(spool *s);

static inline uint64_t spool_size(const spool *s)
{
    return s->file_bytes + s->tail.size;
}

/* A stretch of a spool, which must outlast it. */
typedef struct {
    stream stream;
    const spool *spool;
    uint64_t at, end;
} spool_stream;

spool_stream spool_stream_of(const spool *s, uint64_t at, uint64_t size);
