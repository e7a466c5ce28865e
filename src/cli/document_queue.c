#include "cli/document_queue.h"

#include "base/hash.h"
#include "base/memory.h"

struct queued_document {
    int64_t time_s;
    uint64_t tie, at, size;
};

status document_queue_add(document_queue *q, const document *doc, error *err)
{
    buffer_truncate(&q->scratch, 0);
    sink out = sink_to_buffer(&q->scratch);
    document_put(&out, doc);
    span bytes = buffer_span(&q->scratch);
    bool is_dated = doc->time_s != TIME_NONE;
    q->latest_s = q->count ? MAX(q->latest_s, doc->time_s) : doc->time_s;
    RESERVE(q->entries, q->capacity, q->count + 1);
    q->entries[q->count++] = (queued_document){is_dated ? doc->time_s : q->latest_s,
                                               is_dated ? hash_bytes(bytes) >> 1 : UINT64_MAX,
                                               spool_size(&q->documents), bytes.size};
    return spool_append(&q->documents, bytes, err);
}

static int earlier_first(const void *first, const void *second)
{
    const queued_document *a = first, *b = second;
    if (a->time_s != b->time_s)
        return a->time_s < b->time_s ? -1 : 1;
    return a->tie != b->tie ? (a->tie > b->tie) - (a->tie < b->tie) : (a->at > b->at) - (a->at < b->at);
}

status document_queue_drain(document_queue *q, document_fn *take, void *context, error *err)
{
    if (q->count)
        qsort(q->entries, q->count, sizeof *q->entries, earlier_first);
    for (const queued_document *next = q->entries; q->count; q->count--, next++) {
        TRY(spool_read(&q->documents, next->at, next->size, &q->scratch, err));
        source in = source_of(buffer_span(&q->scratch));
        document doc = document_get(&in);
        TRY(take(context, &doc, err));
    }
    spool_clear(&q->documents);
    return OK;
}

void document_queue_free(document_queue *q)
{
    spool_clear(&q->documents);
    free(q->entries);
    buffer_free(&q->scratch);
}
