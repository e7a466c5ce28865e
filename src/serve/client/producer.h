/* Sends documents to an engine in order, and sends them again until they are acknowledged, which means that
 * they are in its journal. It rides out restarts of the engine. One thread at a time. */
#pragma once

#include "base/document.h"
#include "serve/client/address.h"

typedef struct producer producer;

typedef struct {
    uint64_t acknowledged; /* Documents in the journal. */
    uint64_t refused;      /* By the engine. */
} producer_stats;

/* Does not wait for the engine. On failure *out is NULL. */
status producer_new(const address *to, producer **out, error *err);
/* Drops what has not been acknowledged. NULL is fine. */
void producer_free(producer *p);

/* Copies the document into the open batch, and sends the batch when it is full. Blocks while the engine gives
 * no credit. The document must have passed document_check: the engine refuses, and counts, one that would
 * not. After a failure of this or a later call nothing is lost, and the next call tries again. */
status producer_add(producer *p, const document *doc, error *err);
/* Has the engine count one piece of input that could not be read as a document. */
void producer_count_rejected(producer *p);
/* Has the engine journal the source's own position together with the documents added so far. A folder keeps
 * one bookmark, the latest, of at most 255 bytes. */
void producer_set_bookmark(producer *p, span bookmark);
/* Asks for that bookmark, which is empty if none was ever set. */
status producer_get_bookmark(producer *p, buffer *out, error *err);

/* Sends the open batch and returns once everything is acknowledged. */
status producer_wait(producer *p, error *err);
/* Also waits for a snapshot that holds it all, and gives its number: 0 if the model is still empty. */
status producer_flush(producer *p, uint64_t *snapshot_number, error *err);

producer_stats producer_get_stats(const producer *p);
