#include "keep/store/entry.h"

#include "base/hash.h"

#include <assert.h>
#include <xxhash.h>

void entry_put(buffer *out, uint64_t position, const entry *r)
{
    size_t start = out->size;
    buffer_extend(out, ENTRY_HEAD_BYTES);
    sink s = sink_to_buffer(out);
    put_u32(&s, r->document_count);
    put_u32(&s, r->rejected);
    put_u32(&s, r->future_dates);
    put_span(&s, r->bookmark);
    put_bytes(&s, r->documents.data, r->documents.size);

    size_t size = out->size - start;
    assert(size <= ENTRY_BYTES_MAX);
    char *head = out->data + start;
    uint64_t words[] = {size | hash_pair(position, size) << 32,
                        XXH3_64bits_withSeed(head + ENTRY_HEAD_BYTES, size - ENTRY_HEAD_BYTES, position)};
    memcpy(head, words, sizeof words);
}

size_t entry_size(const char *head, uint64_t position)
{
    source in = source_of((span){head, ENTRY_HEAD_BYTES});
    uint32_t size = get_u32(&in), check = get_u32(&in);
    bool sound =
        size >= ENTRY_HEAD_BYTES && size <= ENTRY_BYTES_MAX && check == (uint32_t)hash_pair(position, size);
    return sound ? size : 0;
}

bool entry_holds_documents(span documents, uint32_t count)
{
    source in = source_of(documents);
    for (uint32_t i = 0; i < count && !in.failed; i++) {
        document doc = document_get(&in);
        source_require(&in, doc.title.size + doc.text.size <= DOCUMENT_TEXT_BYTES_MAX);
    }
    return source_require(&in, in.left_bytes == 0);
}

bool entry_view(span bytes, uint64_t position, entry *out)
{
    if (bytes.size < ENTRY_HEAD_BYTES || entry_size(bytes.data, position) != bytes.size)
        return false;
    source in = source_of(bytes);
    get_u64(&in);
    uint64_t checksum = get_u64(&in);
    if (checksum != XXH3_64bits_withSeed(bytes.data + ENTRY_HEAD_BYTES, in.left_bytes, position))
        return false;
    out->document_count = get_u32(&in);
    out->rejected = get_u32(&in);
    out->future_dates = get_u32(&in);
    out->bookmark = get_span(&in);
    out->documents = get_view(&in, in.left_bytes);
    return !in.failed && entry_holds_documents(out->documents, out->document_count);
}
