#include "serve/client/replica.h"

#include "base/memory.h"
#include "keep/store/snapshot.h"
#include "serve/wire/delta.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { TRIES = 3 };

typedef struct {
    channel *channel;
    const snapshot *base; /* Or NULL. */
    uint64_t number, size_bytes, offset, received_bytes;
    buffer request, piece;
    status outcome;
    error *err;
} download;

static status fetch_piece(download *d, error *err)
{
    message *reply;
    message_start(&d->request, "snapshot", 0);
    message_put_u64(&d->request, "number", d->number);
    if (d->base) {
        message_put_u64(&d->request, "base", snapshot_get_info(d->base)->number);
        message_put_u64(&d->request, "base_checksum", snapshot_checksum(d->base));
    }
    message_put_u64(&d->request, "offset", d->offset);
    channel_restart_timeout(d->channel);
    TRY(channel_ask(d->channel, buffer_span(&d->request), "chunk", &reply, err));
    span steps = message_span(reply, "steps");
    d->number = message_u64(reply, "number");
    d->size_bytes = message_u64(reply, "size");
    d->received_bytes += steps.size;
    buffer_truncate(&d->piece, 0);
    if (delta_apply(steps, d->base ? snapshot_bytes(d->base) : (span){0}, d->offset, &d->piece, err) != OK ||
        !d->piece.size)
        return fail(err, ERR_CORRUPT, "a chunk of snapshot %" PRIu64 " does not fit", d->number);
    d->offset += d->piece.size;
    return OK;
}

static void put_download(const void *context, sink *out)
{
    download *d = *(download *const *)context;
    while ((d->offset == 0 || d->offset < d->size_bytes) && (d->outcome = fetch_piece(d, d->err)) == OK)
        put_bytes(out, d->piece.data, d->piece.size);
}

static status try_download(download *d, const char *path, error *err)
{
    char *unchecked = memory_printf("%s.new", path);
    snapshot *checked = NULL;
    d->number = d->offset = 0;
    d->err = err;
    status st = disk_replace(unchecked, put_download, &d, err);
    if (st == OK)
        st = d->outcome;
    if (st == OK)
        st = snapshot_open_file(unchecked, &checked, err);
    if (st == OK && rename(unchecked, path) != 0)
        st = fail_errno(err, "cannot replace %s", path);
    if (st != OK)
        unlink(unchecked);
    snapshot_close(checked);
    free(unchecked);
    return st;
}

/* The engine may drop a snapshot while it is being fetched. The next try takes the newer one. */
status replica_update(channel *c, const char *path, uint64_t *number, uint64_t *received_bytes, error *err)
{
    snapshot *held;
    snapshot_open_file(path, &held, NULL);
    download d = {.channel = c, .base = held};
    status st = try_download(&d, path, err);
    for (int tries = 1; tries < TRIES && st == ERR_NOT_FOUND; tries++)
        st = try_download(&d, path, err);
    *number = d.number;
    *received_bytes = d.received_bytes;
    buffer_free(&d.request);
    buffer_free(&d.piece);
    snapshot_close(held);
    return st;
}
