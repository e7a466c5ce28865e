#include "keep/store/sealed.h"

#include "base/memory.h"

#include <inttypes.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { PIECE_BYTES = 128 << 10, MAGIC_BYTES = 8 };

typedef struct {
    XXH3_state_t state;
    sink *also;
} hasher;

static void write_to_hash(void *context, const void *data, size_t size)
{
    hasher *h = context;
    XXH3_64bits_update(&h->state, data, size);
    if (h->also)
        put_bytes(h->also, data, size);
}

uint64_t sealed_hash(disk_content *content, const void *context, sink *also)
{
    hasher h = {.also = also};
    XXH3_64bits_reset(&h.state);
    content(context, &(sink){write_to_hash, &h});
    return XXH3_64bits_digest(&h.state);
}

typedef struct {
    const sealed_format *format;
    disk_content *body;
    const void *context;
} contents;

static void put_head_and_body(const void *context, sink *s)
{
    const contents *c = context;
    put_bytes(s, c->format->magic, MAGIC_BYTES);
    put_u64(s, c->format->version);
    c->body(c->context, s);
}

static void put_sealed(const void *context, sink *s)
{
    put_u64(s, sealed_hash(put_head_and_body, context, s));
}

status sealed_write(const char *path, const sealed_format *format, disk_content *body, const void *context,
                    error *err)
{
    return disk_replace(path, put_sealed, &(contents){format, body, context}, err);
}

static status check_sum(sealed_file *f, const char *path, error *err)
{
    uint64_t end = f->size_bytes - SEALED_TAIL_BYTES;
    char *piece = buffer_extend(&f->piece, PIECE_BYTES);
    XXH3_state_t state;
    XXH3_64bits_reset(&state);
    for (uint64_t at = 0; at < end; at += PIECE_BYTES) {
        size_t size = MIN(PIECE_BYTES, end - at);
        TRY(disk_read(f->fd, path, piece, size, at, err));
        XXH3_64bits_update(&state, piece, size);
    }
    buffer_free(&f->piece);
    TRY(disk_read(f->fd, path, &f->checksum, sizeof f->checksum, end, err));
    if (f->checksum != XXH3_64bits_digest(&state))
        return fail(err, ERR_CORRUPT, "%s is damaged: its checksum is wrong", path);
    return OK;
}

/* The checksum comes before the version, so that a flipped bit is never taken for a later release. */
static status verify(sealed_file *f, const char *path, const sealed_format *format, error *err)
{
    uint64_t head[2];
    if (f->size_bytes < SEALED_HEAD_BYTES + SEALED_TAIL_BYTES)
        return fail(err, ERR_CORRUPT, "%s is damaged: it has only %" PRIu64 " bytes", path, f->size_bytes);
    TRY(disk_read(f->fd, path, head, sizeof head, 0, err));
    if (memcmp(head, format->magic, MAGIC_BYTES) != 0)
        return fail(err, ERR_CORRUPT, "%s is damaged, or is not a %s", path, format->noun);
    TRY(check_sum(f, path, err));
    if (head[1] != format->version)
        return fail(err, ERR_VERSION,
                    "%s has format version %" PRIu64 "; this program reads version %" PRIu64, path, head[1],
                    format->version);
    return OK;
}

status sealed_open(const char *path, const sealed_format *format, sealed_file *out, error *err)
{
    *out = (sealed_file){.read_bytes = SEALED_HEAD_BYTES};
    TRY(disk_open(path, &out->fd, &out->size_bytes, err));
    status st = verify(out, path, format, err);
    if (st != OK)
        sealed_close(out);
    return st;
}

void sealed_close(sealed_file *f)
{
    close(f->fd);
    buffer_free(&f->piece);
}

static bool read_next_piece(sealed_file *f)
{
    size_t size = MIN(PIECE_BYTES, f->size_bytes - f->read_bytes);
    buffer_truncate(&f->piece, 0);
    f->piece_used = 0;
    f->read_bytes += size;
    return disk_read(f->fd, "", buffer_extend(&f->piece, size), size, f->read_bytes - size, NULL) == OK;
}

static bool read_from_file(void *context, void *data, size_t size)
{
    sealed_file *f = context;
    for (size_t done = 0; done < size;) {
        if (f->piece_used == f->piece.size && !read_next_piece(f))
            return false;
        size_t part = MIN(size - done, f->piece.size - f->piece_used);
        memcpy((char *)data + done, f->piece.data + f->piece_used, part);
        f->piece_used += part;
        done += part;
    }
    return true;
}

source sealed_body(sealed_file *f)
{
    return (source){read_from_file, f, f->size_bytes - SEALED_HEAD_BYTES - SEALED_TAIL_BYTES, false};
}
