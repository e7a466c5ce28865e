/* A chunk is a series of steps: a u32 count of bytes to copy from the base, a u32 count of new bytes, and
 * those bytes. */
#include "serve/wire/delta.h"

#include "base/codec.h"
#include "base/memory.h"

#define COVERED_BYTES_MAX (4 * MIB) /* Bounds the work of one request, and the receiver's buffer. */

/* The end of the blocks from `at` that the base shares, or that it does not. */
static uint64_t end_of_run(span file, span base, uint64_t at, uint64_t limit, bool shared)
{
    while (at < limit) {
        size_t size = MIN(DELTA_BLOCK_BYTES, limit - at);
        if ((at + size <= base.size && memcmp(file.data + at, base.data + at, size) == 0) != shared)
            break;
        at += size;
    }
    return at;
}

uint64_t delta_make(span file, span base, uint64_t offset, buffer *chunk)
{
    sink s = sink_to_buffer(chunk);
    uint64_t limit = MIN(file.size, offset + COVERED_BYTES_MAX), at = offset;
    for (size_t room = DELTA_CHUNK_BYTES; at < limit && room > 0;) {
        uint64_t changed = end_of_run(file, base, at, limit, true);
        uint64_t end = end_of_run(file, base, changed, MIN(limit, changed + room), false);
        put_u32(&s, (uint32_t)(changed - at));
        put_span(&s, (span){file.data + changed, end - changed});
        room -= end - changed;
        at = end;
    }
    return at;
}

status delta_apply(span chunk, span base, uint64_t offset, buffer *out, error *err)
{
    source in = source_of(chunk);
    for (uint64_t at = offset; in.left_bytes;) {
        uint32_t copied = get_u32(&in);
        span fresh = get_span(&in);
        if (!source_require(&in, (copied == 0 || at + copied <= base.size) &&
                                     at - offset + copied + fresh.size <= COVERED_BYTES_MAX))
            return fail(err, ERR_INVALID, "a snapshot's chunk does not fit its base");
        if (copied)
            buffer_append(out, base.data + at, copied);
        buffer_append(out, fresh.data, fresh.size);
        at += copied + fresh.size;
    }
    return OK;
}
