/* Compressed files (gzip, xz, zstd, bzip2) and bundles of files (tar, zip). */
#pragma once

#include "input/formats/streams/stream.h"

/* A file may unpack to this many bytes, and so many more for each of its own. */
enum { UNPACKED_BYTES_FREE = 256 << 20, UNPACKED_RATIO_MAX = 200 };

typedef enum {
    PACKING_NONE,
    PACKING_COMPRESSED,
    PACKING_BUNDLE,
    PACKING_BROTLI, /* These two have no signature, so only an HTTP header can tell of them. */
    PACKING_DEFLATE,
} packing;

packing packing_of(span head);

/* `name` is a member's path in a bundle, and NULL for what was compressed. */
typedef status unpack_fn(void *context, stream *content, const char *name, error *err);

/* Gives each regular file inside. `allowance_bytes` is drawn down by all that is unpacked, and the caller may
 * top it up meanwhile. Stops at the first failure. */
status unpack(stream *packed, packing kind, int64_t *allowance_bytes, unpack_fn *take, void *context,
              error *err);
/* Draws on the allowance, and fails once it is spent. */
status unpack_charge(int64_t *allowance_bytes, size_t size, error *err);
