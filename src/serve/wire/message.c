#include "serve/wire/message.h"

#include "base/calendar.h"
#include "base/codec.h"
#include "base/memory.h"

#include <assert.h>
#include <unicode/ustring.h>

enum { MAP_16 = 0xde, COUNT_AT = 2 };

static int write_to_buffer(void *context, const char *data, size_t size)
{
    buffer_append(context, data, size);
    return 0;
}

msgpack_packer packer_to_buffer(buffer *b)
{
    return (msgpack_packer){b, write_to_buffer};
}

void pack_text(msgpack_packer *packer, span text)
{
    msgpack_pack_str_with_body(packer, text.data, text.size);
}

void message_start(buffer *b, const char *type, uint64_t id)
{
    buffer_truncate(b, 0);
    buffer_append(b, (const uint8_t[]){MAP_16, 0, 0}, 3);
    message_put_text(b, "type", span_of(type));
    if (id)
        message_put_u64(b, "id", id);
}

msgpack_packer message_put_key(buffer *b, const char *key)
{
    assert(b->data[COUNT_AT] < INT8_MAX);
    b->data[COUNT_AT]++;
    msgpack_packer packer = packer_to_buffer(b);
    pack_text(&packer, span_of(key));
    return packer;
}

void message_put_u64(buffer *b, const char *key, uint64_t value)
{
    msgpack_packer packer = message_put_key(b, key);
    msgpack_pack_uint64(&packer, value);
}

void message_put_i64(buffer *b, const char *key, int64_t value)
{
    msgpack_packer packer = message_put_key(b, key);
    msgpack_pack_int64(&packer, value);
}

void message_put_bool(buffer *b, const char *key, bool value)
{
    msgpack_packer packer = message_put_key(b, key);
    (value ? msgpack_pack_true : msgpack_pack_false)(&packer);
}

void message_put_text(buffer *b, const char *key, span value)
{
    msgpack_packer packer = message_put_key(b, key);
    pack_text(&packer, value);
}

void message_put_bytes(buffer *b, const char *key, span value)
{
    msgpack_packer packer = message_put_key(b, key);
    msgpack_pack_bin_with_body(&packer, value.data, value.size);
}

void message_start_error(buffer *b, uint64_t id, const error *why, bool retry)
{
    /* The text may quote a peer's bytes, or be cut inside a character, and a str must be UTF-8. */
    UChar wide[sizeof why->message];
    char text[3 * sizeof why->message];
    UErrorCode code = U_ZERO_ERROR;
    u_strFromUTF8WithSub(wide, COUNT_OF(wide), NULL, why->message, -1, 0xfffd, NULL, &code);
    u_strToUTF8(text, sizeof text, NULL, wide, -1, &code);
    message_start(b, "error", id);
    message_put_u64(b, "code", why->code);
    message_put_text(b, "message", span_of(text));
    message_put_bool(b, "retry", retry);
}

static uint64_t get_big_endian(source *in, size_t size)
{
    span bytes = get_view(in, size);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.size; i++)
        value = value << 8 | (uint8_t)bytes.data[i];
    return value;
}

/* Steps over one value, and returns how many others it holds, which follow it. */
static uint64_t step_over(source *in)
{
    unsigned tag = (unsigned)get_big_endian(in, 1);
    uint64_t body_bytes = 0;
    if (tag >= 0x80 && tag <= 0x9f) /* fixmap, fixarray */
        return (tag & 0x0fu) << (tag < 0x90);
    if (tag >= 0xdc && tag <= 0xdf) /* array 16 and 32, map 16 and 32 */
        return get_big_endian(in, 2u << (tag & 1)) << (tag >= 0xde);
    if (tag >= 0xa0 && tag <= 0xbf) /* fixstr */
        body_bytes = tag & 0x1f;
    else if (tag >= 0xc4 && tag <= 0xc6) /* bin */
        body_bytes = get_big_endian(in, 1u << (tag - 0xc4));
    else if (tag >= 0xc7 && tag <= 0xc9) /* ext */
        body_bytes = get_big_endian(in, 1u << (tag - 0xc7)) + 1;
    else if (tag >= 0xca && tag <= 0xd3) /* float, uint, int */
        body_bytes = 1u << (tag & 3);
    else if (tag >= 0xd4 && tag <= 0xd8) /* fixext */
        body_bytes = (1u << (tag - 0xd4)) + 1;
    else if (tag >= 0xd9 && tag <= 0xdb) /* str */
        body_bytes = get_big_endian(in, 1u << (tag - 0xd9));
    get_view(in, body_bytes);
    return 0;
}

/* msgpack-c allocates for whatever count a header claims, so the bytes are walked before it sees them. */
static status check_shape(span bytes, error *err)
{
    if (bytes.size > MESSAGE_BYTES_MAX)
        return fail(err, ERR_TOO_LARGE, "the message is %zu bytes; the limit is %d", bytes.size,
                    MESSAGE_BYTES_MAX);
    source in = source_of(bytes);
    uint64_t left[MESSAGE_DEPTH_MAX + 1] = {1}, values = 1;
    for (int depth = 0; depth >= 0 && !in.failed;) {
        if (left[depth]-- == 0) {
            depth--;
            continue;
        }
        uint64_t held = step_over(&in);
        if (!source_require(&in, held <= in.left_bytes) || held == 0)
            continue;
        if ((values += held) > MESSAGE_VALUES_MAX)
            return fail(err, ERR_TOO_LARGE, "the message holds more than %d values", MESSAGE_VALUES_MAX);
        if (depth == MESSAGE_DEPTH_MAX)
            return fail(err, ERR_TOO_LARGE, "the message nests deeper than %d", MESSAGE_DEPTH_MAX);
        left[++depth] = held;
    }
    return in.failed || in.left_bytes ? fail(err, ERR_INVALID, "the message is not one msgpack value") : OK;
}

status message_parse(span bytes, message *out, error *err)
{
    message_free(out);
    TRY(check_shape(bytes, err));
    if (msgpack_unpack_next(&out->unpacked, bytes.data, bytes.size, NULL) != MSGPACK_UNPACK_SUCCESS ||
        out->unpacked.data.type != MSGPACK_OBJECT_MAP)
        return fail(err, ERR_INVALID, "the message is not a msgpack map");
    out->id = message_u64(out, "id");
    out->type = message_span(out, "type");
    uint64_t version = message_u64(out, "version");
    TRY(message_check(out, err));
    if (version && version != PROTOCOL_VERSION)
        return fail(err, ERR_VERSION,
                    "the message is of protocol version %llu; this program speaks version %d",
                    (unsigned long long)version, PROTOCOL_VERSION);
    return out->type.size ? OK : fail(err, ERR_INVALID, "the message has no type");
}

void message_free(message *m)
{
    msgpack_unpacked_destroy(&m->unpacked);
    *m = (message){0};
}

bool object_span(const msgpack_object *object, span *out)
{
    *out = object->type == MSGPACK_OBJECT_STR   ? (span){object->via.str.ptr, object->via.str.size}
           : object->type == MSGPACK_OBJECT_BIN ? (span){object->via.bin.ptr, object->via.bin.size}
                                                : (span){0};
    return object->type == MSGPACK_OBJECT_STR || object->type == MSGPACK_OBJECT_BIN;
}

const msgpack_object *map_find(const msgpack_object *map, const char *key)
{
    for (uint32_t i = 0; map->type == MSGPACK_OBJECT_MAP && i < map->via.map.size; i++) {
        const msgpack_object_kv *pair = &map->via.map.ptr[i];
        span name;
        if (object_span(&pair->key, &name) && span_equal(name, span_of(key)))
            return pair->val.type == MSGPACK_OBJECT_NIL ? NULL : &pair->val;
    }
    return NULL;
}

bool message_is(const message *m, const char *type)
{
    return span_equal(m->type, span_of(type));
}

static const msgpack_object *typed_field(message *m, const char *key, msgpack_object_type type,
                                         const char *wanted)
{
    static const msgpack_object zero;
    const msgpack_object *value = map_find(&m->unpacked.data, key);
    if (value && (value->type == type || (type == MSGPACK_OBJECT_STR && value->type == MSGPACK_OBJECT_BIN)))
        return value;
    if (value) {
        m->wrong_key = key;
        m->wanted = wanted;
    }
    return &zero;
}

uint64_t message_u64(message *m, const char *key)
{
    return typed_field(m, key, MSGPACK_OBJECT_POSITIVE_INTEGER, "a whole number from 0 up")->via.u64;
}

int64_t message_time(message *m, const char *key)
{
    const msgpack_object *value = map_find(&m->unpacked.data, key);
    bool is_time = value && ((value->type == MSGPACK_OBJECT_POSITIVE_INTEGER && value->via.u64 <= TIME_MAX) ||
                             (value->type == MSGPACK_OBJECT_NEGATIVE_INTEGER && value->via.i64 >= TIME_MIN));
    return is_time ? value->via.i64 : TIME_NONE;
}

bool message_bool(message *m, const char *key)
{
    return typed_field(m, key, MSGPACK_OBJECT_BOOLEAN, "true or false")->via.boolean;
}

span message_span(message *m, const char *key)
{
    span value;
    object_span(typed_field(m, key, MSGPACK_OBJECT_STR, "a string"), &value);
    return value;
}

msgpack_object_array message_array(message *m, const char *key)
{
    return typed_field(m, key, MSGPACK_OBJECT_ARRAY, "an array")->via.array;
}

status message_check(const message *m, error *err)
{
    return m->wrong_key ? fail(err, ERR_INVALID, "the field \"%s\" must be %s", m->wrong_key, m->wanted) : OK;
}

status message_failure(message *m, error *err)
{
    uint64_t code = message_u64(m, "code");
    status known = code > OK && code <= ERR_CONFLICT ? (status)code : ERR_INVALID;
    span text = message_span(m, "message");
    return fail(err, known, "%.*s", SPAN_ARGS(text));
}
