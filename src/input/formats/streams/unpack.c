#include "input/formats/streams/unpack.h"

#include "input/formats/streams/decompressor.h"

#include <archive.h>
#include <archive_entry.h>

enum { TAR_MAGIC_AT = 257 };

typedef struct {
    stream stream;
    stream *packed;
    struct archive *archive; /* Or else: */
    decompressor *decompressor;
    int64_t *allowance_bytes;
} unpacked_stream;

static bool has_magic(span head, const char *magic)
{
    return span_equal(span_before(head, strlen(magic)), span_of(magic));
}

static bool is_gzip(span head)
{
    return has_magic(head, "\x1f\x8b");
}

static bool is_zstd(span head)
{
    return has_magic(head, "\x28\xb5\x2f\xfd") || has_magic(head, "P*M\x18");
}

packing packing_of(span head)
{
    bool bzip2 = has_magic(head, "BZh") && has_magic(span_after(head, 4), "1AY&SY");
    if (bzip2 || is_zstd(head) || is_gzip(head) || has_magic(head, "\xfd\x37zXZ"))
        return PACKING_COMPRESSED;
    bool tar = has_magic(span_after(head, TAR_MAGIC_AT), "ustar") && span_at(head, TAR_MAGIC_AT - 1) == '\0';
    return tar || has_magic(head, "PK\3\4") ? PACKING_BUNDLE : PACKING_NONE;
}

static la_ssize_t give_block(struct archive *archive, void *context, const void **block)
{
    (void)archive;
    stream *packed = context;
    span window = stream_need(packed, 1);
    packed->at += window.size;
    *block = window.data;
    return window.size || packed->failure.code == OK ? (la_ssize_t)window.size : -1;
}

static status explain(const unpacked_stream *u, error *err)
{
    TRY(stream_status(u->packed, err));
    const char *cause = archive_error_string(u->archive);
    return fail(err, ERR_CORRUPT, "the packed data is damaged or cut short (%s)", cause ? cause : "no end");
}

static stream_state read_archive(unpacked_stream *u)
{
    stream *s = &u->stream;
    const void *block;
    size_t size;
    int result = archive_read_data_block(u->archive, &block, &size, &(la_int64_t){0});
    if (result != ARCHIVE_OK) {
        if (result != ARCHIVE_EOF)
            explain(u, &s->failure);
        return STREAM_ENDED;
    }
    buffer_append(&s->bytes, block, size);
    return STREAM_MORE;
}

status unpack_charge(int64_t *allowance_bytes, size_t size, error *err)
{
    if ((*allowance_bytes -= (int64_t)size) >= 0)
        return OK;
    return fail(err, ERR_TOO_LARGE,
                "it unpacks past the limit of %d MiB plus %d times its size; unpack it first if it is sound",
                UNPACKED_BYTES_FREE >> 20, UNPACKED_RATIO_MAX);
}

static stream_state fill_unpacked(stream *s)
{
    unpacked_stream *u = (unpacked_stream *)s;
    size_t before = s->bytes.size;
    stream_state state = u->decompressor ? decompressor_read(u->decompressor, s) : read_archive(u);
    return unpack_charge(u->allowance_bytes, s->bytes.size - before, &s->failure) == OK ? state
                                                                                        : STREAM_ENDED;
}

static status take_content(unpacked_stream content, const char *name, unpack_fn *take, void *context,
                           error *err)
{
    status st = take(context, &content.stream, name, err);
    if (st == OK)
        st = stream_status(&content.stream, err);
    stream_close(&content.stream);
    return st;
}

static struct archive *new_archive(packing kind)
{
    struct archive *archive = archive_read_new();
    if (kind == PACKING_BUNDLE) {
        archive_read_support_format_tar(archive);
        archive_read_support_format_zip_streamable(archive);
        return archive;
    }

    archive_read_support_filter_xz(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    return archive;
}

static status take_members(const unpacked_stream *start, packing kind, unpack_fn *take, void *context,
                           error *err)
{
    struct archive_entry *entry;
    for (int result; (result = archive_read_next_header(start->archive, &entry)) != ARCHIVE_EOF;) {
        if (result < ARCHIVE_WARN)
            return explain(start, err);
        if (archive_entry_filetype(entry) != AE_IFREG)
            continue;
        const char *name = archive_entry_pathname(entry);
        if (kind != PACKING_BUNDLE)
            return take_content(*start, NULL, take, context, err);
        TRY(take_content(*start, name ? name : "?", take, context, err));
    }
    return OK;
}

status unpack(stream *packed, packing kind, int64_t *allowance_bytes, unpack_fn *take, void *context,
              error *err)
{
    unpacked_stream start = {{.fill = fill_unpacked}, packed, .allowance_bytes = allowance_bytes};
    span head = stream_need(packed, 4);
    if (kind == PACKING_BROTLI || kind == PACKING_DEFLATE || is_gzip(head) || is_zstd(head)) {
        start.decompressor = decompressor_new(is_gzip(head)            ? COMPRESSION_GZIP
                                              : is_zstd(head)          ? COMPRESSION_ZSTD
                                              : kind == PACKING_BROTLI ? COMPRESSION_BROTLI
                                                                       : COMPRESSION_DEFLATE,
                                              packed);
        status st = take_content(start, NULL, take, context, err);
        decompressor_free(start.decompressor);
        return st;
    }
    start.archive = new_archive(kind);
    status st = archive_read_open(start.archive, packed, NULL, give_block, NULL) == ARCHIVE_OK
                    ? take_members(&start, kind, take, context, err)
                    : explain(&start, err);
    archive_read_free(start.archive);
    return st;
}
