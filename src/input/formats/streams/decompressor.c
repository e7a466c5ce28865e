#include "input/formats/streams/decompressor.h"

#include "base/memory.h"

#include <brotli/decode.h>
#include <zlib.h>
#include <zstd.h>

enum { GZIP_WRAPPER = 16, ZSTD_WINDOW_LOG_MAX = 31 };

struct decompressor {
    stream *packed;
    ZSTD_DCtx *zstd;            /* Or: */
    BrotliDecoderState *brotli; /* Or else: */
    z_stream zlib;
    bool in_frame;
};

/* One call of a library, which leaves the sizes at what it did not use. */
typedef struct {
    const uint8_t *in;
    uint8_t *out;
    size_t in_size, out_size;
    bool ends_frame;
    const char *fault;
} step;

/* HTTP's deflate should have zlib's header (RFC 1950), but servers also send it bare. */
static int deflate_window_bits(span head)
{
    unsigned header = (unsigned char)span_at(head, 0) * 256u + (unsigned char)span_at(head, 1);
    return (header >> 8 & 0xf) == Z_DEFLATED && header % 31 == 0 ? MAX_WBITS : -MAX_WBITS;
}

decompressor *decompressor_new(compression kind, stream *packed)
{
    decompressor *d = NEW(decompressor, 1);
    d->packed = packed;
    if (kind == COMPRESSION_ZSTD)
        ZSTD_DCtx_setParameter(d->zstd = ZSTD_createDCtx(), ZSTD_d_windowLogMax, ZSTD_WINDOW_LOG_MAX);
    else if (kind == COMPRESSION_BROTLI)
        d->brotli = BrotliDecoderCreateInstance(NULL, NULL, NULL);
    else
        inflateInit2(&d->zlib, kind == COMPRESSION_GZIP ? GZIP_WRAPPER + MAX_WBITS
                                                        : deflate_window_bits(stream_need(packed, 2)));
    return d;
}

void decompressor_free(decompressor *d)
{
    ZSTD_freeDCtx(d->zstd);
    BrotliDecoderDestroyInstance(d->brotli);
    inflateEnd(&d->zlib);
    free(d);
}

static void step_zlib(z_stream *zlib, step *s)
{
    zlib->next_in = (Bytef *)s->in;
    zlib->avail_in = (uInt)s->in_size;
    zlib->next_out = s->out;
    zlib->avail_out = (uInt)s->out_size;
    int result = inflate(zlib, Z_NO_FLUSH);
    s->in_size = zlib->avail_in;
    s->out_size = zlib->avail_out;
    if ((s->ends_frame = result == Z_STREAM_END))
        inflateReset(zlib);
    else if (result != Z_OK && result != Z_BUF_ERROR)
        s->fault = zlib->msg ? zlib->msg : zError(result);
}

static void step_zstd(ZSTD_DCtx *zstd, step *s)
{
    ZSTD_inBuffer in = {s->in, s->in_size, 0};
    ZSTD_outBuffer out = {s->out, s->out_size, 0};
    size_t result = ZSTD_decompressStream(zstd, &out, &in);
    s->in_size -= in.pos;
    s->out_size -= out.pos;
    s->ends_frame = result == 0;
    s->fault = ZSTD_isError(result) ? ZSTD_getErrorName(result) : NULL;
}

static void step_brotli(BrotliDecoderState *brotli, step *s)
{
    BrotliDecoderResult result =
        BrotliDecoderDecompressStream(brotli, &s->in_size, &s->in, &s->out_size, &s->out, NULL);
    s->ends_frame = result == BROTLI_DECODER_RESULT_SUCCESS;
    if (result == BROTLI_DECODER_RESULT_ERROR || (s->ends_frame && s->in_size))
        s->fault = "it is not Brotli to its end";
}

stream_state decompressor_read(decompressor *d, stream *out)
{
    span in = span_before(stream_window(d->packed), STREAM_BLOCK_BYTES);
    if (!d->in_frame && d->packed->at && span_at(in, 0) == '\0' && in.size) { /* A tape's padding. */
        d->packed->at++;
        return STREAM_MORE;
    }
    step s = {(const uint8_t *)in.data, (uint8_t *)buffer_extend(&out->bytes, STREAM_BLOCK_BYTES), in.size,
              .out_size = STREAM_BLOCK_BYTES};
    if (d->in_frame || in.size) {
        if (d->zstd)
            step_zstd(d->zstd, &s);
        else if (d->brotli)
            step_brotli(d->brotli, &s);
        else
            step_zlib(&d->zlib, &s);
        d->in_frame = !s.ends_frame;
    }
    buffer_truncate(&out->bytes, out->bytes.size - s.out_size);
    d->packed->at += in.size - s.in_size;
    if (!s.fault && (s.in_size < in.size || s.out_size < STREAM_BLOCK_BYTES))
        return STREAM_MORE;
    stream_state state = s.fault ? STREAM_ENDED : stream_more(d->packed);
    if (state == STREAM_ENDED && stream_status(d->packed, &out->failure) == OK && (d->in_frame || s.fault))
        error_set(&out->failure, ERR_CORRUPT, "the packed data is damaged or cut short (%s)",
                  s.fault ? s.fault : "it has no end");
    return state;
}
