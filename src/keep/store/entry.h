/* One entry of the journal: some documents, and the counts that belong with them. Its checksums depend on
 * its position, so an entry is valid in one place only. */
#pragma once

#include "base/document.h"

enum {
    ENTRY_HEAD_BYTES = 16,
    ENTRY_BYTES_EMPTY = 32,        /* With no document and no bookmark. */
    ENTRY_BYTES_USUAL = 128 << 10, /* An entry is closed once it is this large. */
    ENTRY_BYTES_MAX = DOCUMENT_TEXT_BYTES_MAX + (1 << 20),
};

typedef struct {
    uint32_t document_count;
    uint32_t rejected;     /* Input that was refused, by the producer or at intake. */
    uint32_t future_dates; /* Documents here whose date was dropped. */
    span bookmark;         /* The folder's latest. */
    span documents;        /* Each as by document_put. */
} entry;

void entry_put(buffer *out, uint64_t position, const entry *r);
/* The size of the entry that these ENTRY_HEAD_BYTES open, or 0 if they open none. */
size_t entry_size(const char *head, uint64_t position);
/* Whether the bytes are one whole entry. If so, `out` borrows from them. */
bool entry_view(span bytes, uint64_t position, entry *out);
/* Whether the bytes are exactly so many documents, each within the limit of size. */
bool entry_holds_documents(span documents, uint32_t count);
