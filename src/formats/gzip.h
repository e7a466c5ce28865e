/* gzip by zlib, which checks each member's checksum where libarchive does not. */
#pragma once

#include "formats/stream.h"

#include <zlib.h>

typedef struct {
    z_stream zlib;
    bool in_member;
} gzip_reader;

/* zlib keeps a pointer to the reader, so it must not move. */
void gzip_open(gzip_reader *g);
void gzip_close(gzip_reader *g);
/* Appends the next block to `out`. Sets the failure of `out` if the data is damaged. */
stream_state gzip_read(gzip_reader *g, stream *packed, stream *out);
