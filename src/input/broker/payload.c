#include "input/broker/payload.h"

#include "base/memory.h"
#include "input/formats/readers/readers.h"
#include "input/formats/streams/charset.h"
#include "serve/wire/batch.h"

void payload_pack(buffer *out, span documents, uint32_t count, uint32_t rejected)
{
    message_start(out, "send", 0);
    message_put_u64(out, "rejected", rejected);
    msgpack_packer packer = message_put_key(out, "documents");
    msgpack_pack_array(&packer, count);
    buffer_append(out, documents.data, documents.size);
}

static status read_request(span body, const feed_handler *to, error *err)
{
    message request = {0};
    error why;
    msgpack_object_array documents = {0};
    status readable = message_parse(body, &request, &why), st = OK;
    if (readable == OK) {
        documents = message_array(&request, "documents");
        for (uint64_t n = MIN(message_u64(&request, "rejected"), BATCH_DOCUMENTS_MAX); n > 0; n--)
            to->refuse(to->context, &(error){ERR_INVALID, ""});
        readable = message_is(&request, "send") ? message_check(&request, &why)
                                                : fail(&why, ERR_INVALID, "this is not a `send` request");
    }
    if (readable != OK)
        to->refuse(to->context, &why);
    for (size_t i = 0; readable == OK && st == OK && i < documents.size; i++) {
        document doc;
        if (batch_unpack_document(&documents.ptr[i], &doc, &why) == OK)
            st = to->take(to->context, &doc, err);
        else
            to->refuse(to->context, &why);
    }
    message_free(&request);
    return st;
}

static status read_text(span body, const feed_handler *to, error *err)
{
    collector c = {.name = "JSON", .config = &(input_config){0}, .handler = *to};
    memory_stream raw = stream_of(body);
    text_stream text;
    error why;
    status readable = text_stream_open(&text, &raw.stream, (span){0}, &why);
    if (readable == OK)
        readable = read_json(&text.stream, &c, NULL, &why);
    if (readable != OK && c.failure == OK)
        to->refuse(to->context, &why);
    status st = c.failure == OK ? collector_settle(&c, &why) : c.failure;
    collector_close(&c);
    text_stream_close(&text);
    stream_close(&raw.stream);
    return st == OK ? OK : fail(err, st, "%s", why.message);
}

status payload_read(span body, const feed_handler *handler, error *err)
{
    unsigned char first = (unsigned char)span_at(body, 0);
    bool is_msgpack_map = (first & 0xf0) == 0x80 || first == 0xde || first == 0xdf;
    return is_msgpack_map ? read_request(body, handler, err) : read_text(body, handler, err);
}
