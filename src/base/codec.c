#include "base/codec.h"

#include <assert.h>

static void write_to_buffer(void *context, const void *data, size_t size)
{
    buffer_append(context, data, size);
}

sink sink_to_buffer(buffer *b)
{
    return (sink){write_to_buffer, b};
}

void put_bytes(sink *s, const void *data, size_t size)
{
    if (size)
        s->write(s->context, data, size);
}

#define DEFINE_NUMBER(name, type)           \
    void put_##name(sink *s, type value)    \
    {                                       \
        put_bytes(s, &value, sizeof value); \
    }                                       \
    type get_##name(source *s)              \
    {                                       \
        type value = 0;                     \
        get_bytes(s, &value, sizeof value); \
        return value;                       \
    }
DEFINE_NUMBER(u32, uint32_t)
DEFINE_NUMBER(u64, uint64_t)
DEFINE_NUMBER(i64, int64_t)
DEFINE_NUMBER(f32, float)
DEFINE_NUMBER(f64, double)

void put_span(sink *s, span value)
{
    assert(value.size <= UINT32_MAX);
    put_u32(s, (uint32_t)value.size);
    put_bytes(s, value.data, value.size);
}

source source_of(span bytes)
{
    return (source){.context = (void *)bytes.data, .left_bytes = bytes.size};
}

void get_bytes(source *s, void *data, size_t size)
{
    if (size == 0)
        return;
    if (!s->read) {
        span view = get_view(s, size);
        if (view.data)
            memcpy(data, view.data, size);
    } else if (source_require(s, size <= s->left_bytes) &&
               source_require(s, s->read(s->context, data, size))) {
        s->left_bytes -= size;
    }
    if (s->failed)
        memset(data, 0, size);
}

uint32_t get_count(source *s, size_t item_bytes)
{
    uint32_t count = get_u32(s);
    return source_require(s, count <= s->left_bytes / item_bytes) ? count : 0;
}

span get_span(source *s)
{
    return get_view(s, get_u32(s));
}
