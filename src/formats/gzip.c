#include "formats/gzip.h"

enum { GZIP_WRAPPER = 16 };

void gzip_open(gzip_reader *g)
{
    *g = (gzip_reader){0};
    inflateInit2(&g->zlib, GZIP_WRAPPER + MAX_WBITS);
}

void gzip_close(gzip_reader *g)
{
    inflateEnd(&g->zlib);
}

stream_state gzip_read(gzip_reader *g, stream *packed, stream *out)
{
    span in = span_before(stream_window(packed), STREAM_BLOCK_BYTES);
    if (!g->in_member && in.size && in.data[0] == '\0') { /* Padding, from a tape's blocks. */
        packed->at++;
        return STREAM_MORE;
    }
    size_t before = out->bytes.size;
    g->zlib.next_in = (Bytef *)in.data;
    g->zlib.avail_in = (uInt)in.size;
    g->zlib.next_out = (Bytef *)buffer_extend(&out->bytes, STREAM_BLOCK_BYTES);
    g->zlib.avail_out = STREAM_BLOCK_BYTES;
    int result = inflate(&g->zlib, Z_NO_FLUSH);
    buffer_truncate(&out->bytes, before + STREAM_BLOCK_BYTES - g->zlib.avail_out);
    packed->at += in.size - g->zlib.avail_in;
    g->in_member = result != Z_STREAM_END && (g->in_member || in.size);
    if (result == Z_STREAM_END)
        inflateReset(&g->zlib);
    if (result == Z_OK || result == Z_STREAM_END)
        return STREAM_MORE;
    stream_state state = result == Z_BUF_ERROR ? stream_more(packed) : STREAM_ENDED;
    if (state == STREAM_ENDED && stream_status(packed, &out->failure) == OK && g->in_member)
        error_set(&out->failure, ERR_CORRUPT, "the packed data is damaged or cut short (%s)",
                  g->zlib.msg ? g->zlib.msg : "it has no end");
    return state;
}
