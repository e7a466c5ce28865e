#include "base/document.h"

#include "base/utf8.h"

static status check_field(const char *name, span value, size_t bytes_max, error *err)
{
    if (value.size > bytes_max)
        return fail(err, ERR_TOO_LARGE, "%s is %zu bytes; the limit is %zu", name, value.size, bytes_max);
    if (!utf8_is_valid(value))
        return fail(err, ERR_INVALID, "%s is not valid UTF-8", name);
    return OK;
}

status document_check(const document *doc, error *err)
{
    size_t bytes = doc->title.size + doc->text.size;
    if (bytes == 0)
        return fail(err, ERR_INVALID, "the document has neither text nor title");
    if (bytes > DOCUMENT_TEXT_BYTES_MAX)
        return fail(err, ERR_TOO_LARGE, "title and text are %zu bytes; the limit is %d", bytes,
                    DOCUMENT_TEXT_BYTES_MAX);
    if (doc->time_s != TIME_NONE && !time_is_possible(doc->time_s))
        return fail(err, ERR_INVALID, "time %lld is outside the years 1 to 9999", (long long)doc->time_s);
    TRY(check_field("id", doc->id, DOCUMENT_LABEL_BYTES_MAX, err));
    TRY(check_field("source", doc->source, DOCUMENT_LABEL_BYTES_MAX, err));
    TRY(check_field("url", doc->url, DOCUMENT_LABEL_BYTES_MAX, err));
    TRY(check_field("title", doc->title, DOCUMENT_TEXT_BYTES_MAX, err));
    return check_field("text", doc->text, DOCUMENT_TEXT_BYTES_MAX, err);
}

void document_put(sink *s, const document *doc)
{
    put_i64(s, doc->time_s);
    put_span(s, doc->id);
    put_span(s, doc->source);
    put_span(s, doc->url);
    put_span(s, doc->title);
    put_span(s, doc->text);
}

document document_get(source *s)
{
    document doc = {.time_s = get_i64(s)};
    doc.id = get_span(s);
    doc.source = get_span(s);
    doc.url = get_span(s);
    doc.title = get_span(s);
    doc.text = get_span(s);
    return doc;
}
