/* Documents that wait to be given in time order. They lie in a spool, and take 32 bytes of memory each. */
#pragma once

#include "base/document.h"
#include "input/formats/streams/spool.h"

typedef struct queued_document queued_document;

/* Start from {.documents.folder}. */
typedef struct {
    spool documents;
    queued_document *entries;
    size_t count, capacity;
    int64_t latest_s;
    buffer scratch;
} document_queue;

typedef status document_fn(void *context, const document *doc, error *err);

/* Equal times are ordered by a hash of the content. An undated document follows all that came before it. */
status document_queue_add(document_queue *q, const document *doc, error *err);
/* Gives every document in order, and leaves the queue empty. */
status document_queue_drain(document_queue *q, document_fn *take, void *context, error *err);
void document_queue_free(document_queue *q);
