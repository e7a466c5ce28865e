/* A message is one ZeroMQ frame that holds one msgpack map. docs/protocol.md lists them. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <msgpack.h>

enum {
    PROTOCOL_VERSION = 1,
    MESSAGE_BYTES_MAX = 20 << 20,
    MESSAGE_VALUES_MAX = 150000,
    MESSAGE_DEPTH_MAX = 8,
    TOPICS_MAX = 64, /* Words, and likewise senses, in one request for events. */
};

/* Empties the buffer and starts a message in it. An id of 0 is left out. */
void message_start(buffer *b, const char *type, uint64_t id);
void message_put_u64(buffer *b, const char *key, uint64_t value);
void message_put_i64(buffer *b, const char *key, int64_t value);
void message_put_bool(buffer *b, const char *key, bool value);
void message_put_text(buffer *b, const char *key, span value);
void message_put_bytes(buffer *b, const char *key, span value);
/* Adds the key alone. The caller packs its value. */
msgpack_packer message_put_key(buffer *b, const char *key);
/* Starts an `error` message. With `retry`, the same request may succeed later. */
void message_start_error(buffer *b, uint64_t id, const error *why, bool retry);

msgpack_packer packer_to_buffer(buffer *b);
void pack_text(msgpack_packer *packer, span text);

/* Start from {0}. A field that is absent or nil reads as zero. So does one of the wrong type, which
 * message_check then reports. */
typedef struct {
    msgpack_unpacked unpacked;
    span type;
    uint64_t id;
    const char *wrong_key, *wanted;
} message;

/* Takes any bytes. The message borrows from them, and replaces what `out` held. */
status message_parse(span bytes, message *out, error *err);
void message_free(message *m);

bool message_is(const message *m, const char *type);
uint64_t message_u64(message *m, const char *key);
/* Seconds since 1970. TIME_NONE if it is absent or impossible. */
int64_t message_time(message *m, const char *key);
bool message_bool(message *m, const char *key);
/* A str or a bin. */
span message_span(message *m, const char *key);
msgpack_object_array message_array(message *m, const char *key);
status message_check(const message *m, error *err);
/* What an `error` message says. Never OK. */
status message_failure(message *m, error *err);

/* NULL for a key that is absent or nil. */
const msgpack_object *map_find(const msgpack_object *map, const char *key);
/* Whether it is a str or a bin. */
bool object_span(const msgpack_object *object, span *out);
