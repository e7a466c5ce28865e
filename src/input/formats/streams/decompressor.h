/* The compressions for which libarchive (3.6) will not do. It does not check gzip's checksum, refuses zstd's
 * long windows, and has neither Brotli nor HTTP's deflate. */
#pragma once

#include "input/formats/streams/stream.h"

typedef enum { COMPRESSION_GZIP, COMPRESSION_DEFLATE, COMPRESSION_ZSTD, COMPRESSION_BROTLI } compression;

typedef struct decompressor decompressor;

/* `packed` is borrowed. */
decompressor *decompressor_new(compression kind, stream *packed);
void decompressor_free(decompressor *d);
/* Appends the next block to `out`. Sets the failure of `out` if the data is damaged. */
stream_state decompressor_read(decompressor *d, stream *out);
