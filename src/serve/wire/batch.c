#include "serve/wire/batch.h"

#include "base/memory.h"

static const struct {
    const char *name;
    size_t offset;
} texts[] = {{"id", offsetof(document, id)},
             {"source", offsetof(document, source)},
             {"url", offsetof(document, url)},
             {"title", offsetof(document, title)},
             {"text", offsetof(document, text)}};

void batch_pack_document(buffer *b, const document *doc)
{
    msgpack_packer packer = packer_to_buffer(b);
    msgpack_pack_map(&packer, COUNT_OF(texts) + (doc->time_s != TIME_NONE));
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        pack_text(&packer, span_of(texts[i].name));
        pack_text(&packer, *(const span *)((const char *)doc + texts[i].offset));
    }
    if (doc->time_s != TIME_NONE) {
        pack_text(&packer, span_of("time"));
        msgpack_pack_int64(&packer, doc->time_s);
    }
}

status batch_unpack_document(const msgpack_object *object, document *out, error *err)
{
    *out = (document){.time_s = TIME_NONE};
    if (object->type != MSGPACK_OBJECT_MAP)
        return fail(err, ERR_INVALID, "a document must be a map");
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const msgpack_object *value = map_find(object, texts[i].name);
        if (value && !object_span(value, (span *)((char *)out + texts[i].offset)))
            return fail(err, ERR_INVALID, "%s must be a string", texts[i].name);
    }
    const msgpack_object *time = map_find(object, "time");
    if (time && time->type == MSGPACK_OBJECT_POSITIVE_INTEGER)
        out->time_s = (int64_t)MIN(time->via.u64, (uint64_t)INT64_MAX);
    else if (time && time->type == MSGPACK_OBJECT_NEGATIVE_INTEGER)
        out->time_s = MAX(time->via.i64, TIME_NONE + 1);
    else if (time)
        return fail(err, ERR_INVALID, "time must be a whole number of seconds since 1970");
    return document_check(out, err);
}
