#include "input/formats/streams/stream.h"

void stream_close(stream *s)
{
    buffer_free(&s->bytes);
}

stream_state stream_more(stream *s)
{
    if (s->ended)
        return STREAM_ENDED;
    span window = stream_window(s);
    if (s->at && s->at >= window.size / 4) {
        memmove(s->bytes.data, window.data, window.size);
        buffer_truncate(&s->bytes, window.size);
        s->at = 0;
    }
    stream_state state = s->fill(s);
    s->ended = state == STREAM_ENDED;
    s->slow |= state == STREAM_PAUSED;
    return state;
}

void stream_consume(stream *s, size_t size)
{
    span used = span_before(stream_window(s), size);
    s->newlines += span_count(used, '\n');
    s->at += used.size;
}

span stream_need(stream *s, size_t size)
{
    while (stream_window(s).size < size && !s->ended)
        stream_more(s);
    return stream_window(s);
}

span stream_peek(stream *s, size_t size)
{
    while (stream_window(s).size < size && !s->ended &&
           !(s->slow && span_count(span_skip_blanks(stream_window(s)), '\n')))
        stream_more(s);
    return stream_window(s);
}

stream_state stream_line(stream *s, size_t bytes_max, span *line)
{
    for (size_t size = 0;;) {
        span window = stream_window(s);
        size += span_find_byte(span_after(span_before(window, bytes_max + 1), size), '\n');
        *line = span_before(window, size);
        if (size < window.size || size > bytes_max)
            return STREAM_MORE;
        if (s->ended)
            return size && s->failure.code == OK ? STREAM_MORE : STREAM_ENDED;
        if (stream_more(s) == STREAM_PAUSED)
            return STREAM_PAUSED;
    }
}

size_t stream_find(stream *s, size_t from, const char *text, size_t bytes_max)
{
    size_t size = strlen(text);
    for (span window; from <= bytes_max && (window = stream_need(s, from + size)).size >= from + size;) {
        size_t at = from + span_find(span_after(window, from), text);
        if (at < window.size)
            return at <= bytes_max ? at : SIZE_MAX;
        from = window.size - size + 1;
    }
    return SIZE_MAX;
}

void stream_skip_line(stream *s)
{
    for (span window; (window = stream_need(s, 1)).size;) {
        size_t size = span_find_byte(window, '\n');
        stream_consume(s, size + 1);
        if (size < window.size)
            return;
    }
}

status stream_each_line(stream *s, size_t bytes_max, line_fn *take, void *context, error *err)
{
    span line;
    for (stream_state state; (state = stream_line(s, bytes_max, &line)) != STREAM_ENDED;) {
        if (state == STREAM_PAUSED)
            continue;
        status st = line.size > bytes_max
                        ? fail(err, ERR_TOO_LARGE, "it is longer than the limit of %zu bytes", bytes_max)
                        : take(context, line, err);
        if (st != OK) {
            error_place(err, "line %llu", (unsigned long long)stream_line_number(s));
            return st;
        }
        stream_skip_line(s);
    }
    return stream_status(s, err);
}

status stream_status(const stream *s, error *err)
{
    return error_pass_on(&s->failure, err);
}

static stream_state fill_from_memory(stream *s)
{
    memory_stream *memory = (memory_stream *)s;
    span block = span_before(memory->rest, STREAM_BLOCK_BYTES);
    memory->rest = span_after(memory->rest, block.size);
    buffer_append(&s->bytes, block.data, block.size);
    return block.size ? STREAM_MORE : STREAM_ENDED;
}

memory_stream stream_of(span bytes)
{
    return (memory_stream){{.fill = fill_from_memory}, bytes};
}
