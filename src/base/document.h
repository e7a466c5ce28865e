/* One article, as producers send it and the journal keeps it. */
#pragma once

#include "base/calendar.h"
#include "base/codec.h"
#include "base/error.h"

enum {
    DOCUMENT_TEXT_BYTES_MAX = 16 << 20, /* Title and text together. */
    DOCUMENT_LABEL_BYTES_MAX = 8 << 10, /* Each of id, source and url. */
};

/* All spans are borrowed UTF-8, and any may be empty. A newline in the text ends a paragraph. */
typedef struct {
    span id, source, url, title, text;
    int64_t time_s; /* Or TIME_NONE. */
} document;

/* The one check at the boundary: some title or text, valid UTF-8, a possible time, within the limits. */
status document_check(const document *doc, error *err);

/* An i64 time, then id, source, url, title and text as by put_span. */
void document_put(sink *s, const document *doc);
/* The result borrows from the source, which must be in memory. */
document document_get(source *s);
