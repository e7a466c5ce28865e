#include "input/formats/streams/file_stream.h"

#include "base/clock.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { POLL_MS = 100, PAUSE_S = 1 };

static bool wait_for_bytes(file_stream *file)
{
    double start_s = clock_steady_s();
    int ready = poll(&(struct pollfd){file->descriptor, POLLIN, 0}, 1, POLL_MS);
    file->waited_s += clock_steady_s() - start_s;
    return ready > 0;
}

/* The bytes read, or -1 if there are none yet. */
static ssize_t read_block(file_stream *file)
{
    buffer *bytes = &file->stream.bytes;
    size_t before = bytes->size;
    ssize_t size = read(file->descriptor, buffer_extend(bytes, STREAM_BLOCK_BYTES), STREAM_BLOCK_BYTES);
    if (size < 0 && errno != EINTR && errno != EAGAIN) {
        error_set_errno(&file->stream.failure, "cannot be read");
        size = 0;
    }
    buffer_truncate(bytes, before + (size_t)(size > 0 ? size : 0));
    return size;
}

static stream_state fill_from_file(stream *s)
{
    file_stream *file = (file_stream *)s;
    const file_watcher *watcher = &file->watcher;
    if (file->paused && watcher->idle && watcher->idle(watcher->context, &s->failure) != OK)
        return STREAM_ENDED;
    if (file->paused || file->arrived_bytes >= STREAM_BLOCK_BYTES)
        file->waited_s = file->arrived_bytes = 0;
    while (!(file->paused = file->waited_s >= PAUSE_S)) {
        ssize_t size = wait_for_bytes(file) ? read_block(file) : -1;
        if (size == 0 || (watcher->advance &&
                          watcher->advance(watcher->context, size > 0 ? (size_t)size : 0, &s->failure) != OK))
            return STREAM_ENDED;
        if (size > 0) {
            file->arrived_bytes += (size_t)size;
            return STREAM_MORE;
        }
    }
    return STREAM_PAUSED;
}

file_stream file_stream_of(int descriptor, file_watcher watcher)
{
    return (file_stream){.stream.fill = fill_from_file, .descriptor = descriptor, .watcher = watcher};
}
