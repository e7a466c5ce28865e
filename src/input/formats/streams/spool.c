#include "input/formats/streams/spool.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { TAIL_BYTES_MAX = 512 << 10 };

static const char *folder_of(const spool *s)
{
    const char *folder = s->folder ? s->folder : getenv("TMPDIR");
    return folder && *folder ? folder : "/var/tmp";
}

static bool open_file(spool *s)
{
    char *path = memory_printf("%s/.sort-XXXXXX", folder_of(s));
    s->descriptor = mkostemp(path, O_CLOEXEC);
    s->opened = s->descriptor >= 0;
    if (s->opened)
        unlink(path);
    free(path);
    return s->opened;
}

static bool write_out(spool *s, span bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t size = write(s->descriptor, bytes.data + done, bytes.size - done);
        if (size < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(size, 0);
    }
    s->file_bytes += bytes.size;
    return true;
}

status spool_append(spool *s, span bytes, error *err)
{
    if (s->tail.size + bytes.size <= TAIL_BYTES_MAX) {
        buffer_append(&s->tail, bytes.data, bytes.size);
        return OK;
    }
    if (!(s->opened || open_file(s)) || !write_out(s, buffer_span(&s->tail)) || !write_out(s, bytes))
        return fail_errno(err, "cannot set documents aside for sorting in %s", folder_of(s));
    buffer_truncate(&s->tail, 0);
    return OK;
}

status spool_read(const spool *s, uint64_t at, size_t size, buffer *out, error *err)
{
    buffer_truncate(out, 0);
    char *room = buffer_extend(out, size);
    size_t done = 0;
    while (done < size && at + done < s->file_bytes) {
        ssize_t got = pread(s->descriptor, room + done, size - done, (off_t)(at + done));
        if (got == 0 || (got < 0 && errno != EINTR))
            return fail_errno(err, "cannot read back the documents set aside in %s", folder_of(s));
        done += (size_t)MAX(got, 0);
    }
    if (done < size)
        memcpy(room + done, s->tail.data + (at + done - s->file_bytes), size - done);
    return OK;
}

void spool_clear(spool *s)
{
    if (s->opened)
        close(s->descriptor);
    buffer_free(&s->tail);
    *s = (spool){.folder = s->folder};
}

static stream_state fill_from_spool(stream *s)
{
    spool_stream *in = (spool_stream *)s;
    buffer block = {0};
    size_t size = (size_t)MIN(in->end - in->at, STREAM_BLOCK_BYTES);
    bool has_more = size && spool_read(in->spool, in->at, size, &block, &s->failure) == OK;
    buffer_append(&s->bytes, block.data, has_more ? size : 0);
    buffer_free(&block);
    in->at += size;
    return has_more ? STREAM_MORE : STREAM_ENDED;
}

spool_stream spool_stream_of(const spool *s, uint64_t at, uint64_t size)
{
    return (spool_stream){{.fill = fill_from_spool}, s, at, at + size};
}
