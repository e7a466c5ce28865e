/* A saved page: plain, or in MHTML (RFC 2557), as browsers save one in a single file. */
#include "base/url.h"
#include "input/formats/readers/readers.h"
#include "input/formats/streams/charset.h"
#include "input/formats/streams/mime.h"

enum { MULTIPART_DEPTH_MAX = 3, BOUNDARY_BYTES_MAX = 200 };

status read_page(stream *in, collector *c, const fields *known, error *err)
{
    span html = stream_need(in, RECORD_BYTES_MAX + 1);
    TRY(stream_status(in, err));
    const html_article *article = &c->page;
    TRY(html_find_article(html, known->values[FIELD_URL], &c->page, err));
    fields page = *known;
    span *v = page.values;
    time_text time = time_format(article->time_s);
    buffer site = {0};
    page.is_plain = true;
    v[FIELD_TITLE] = buffer_span(&article->title);
    v[FIELD_TEXT] = buffer_span(&article->text);
    if (article->time_s != TIME_NONE) {
        v[FIELD_TIME] = span_of(time.text);
        page.names[FIELD_TIME] = span_of("the page");
    }
    v[FIELD_URL] = v[FIELD_URL].size ? v[FIELD_URL] : buffer_span(&article->url);
    v[FIELD_SOURCE] = article->site.size ? buffer_span(&article->site) : url_site(v[FIELD_URL], &site);
    status st = collector_add(c, &page, err);
    buffer_free(&site);
    return st;
}

/* The first part that is HTML, with its headers. Empty if there is none. */
static span find_html_part(span part, int depth)
{
    size_t head_size = mime_headers_size(part);
    span content_type = mime_header(span_before(part, head_size), "Content-Type");
    span boundary = mime_parameter(content_type, "boundary"), found = {0};
    if (span_is(mime_type(content_type), "text/html"))
        return part;
    if (!boundary.size || boundary.size > BOUNDARY_BYTES_MAX || depth == MULTIPART_DEPTH_MAX)
        return found;
    buffer divider = {0};
    buffer_printf(&divider, "\n--%.*s", SPAN_ARGS(boundary));
    span rest = span_after(part, head_size - 1);
    for (size_t at = span_find(rest, divider.data); !found.size && at < rest.size;) {
        rest = span_after(rest, at + 1);
        span_split(&rest, '\n');
        if ((at = span_find(rest, divider.data)) < rest.size) /* Otherwise it is cut short. */
            found = find_html_part(span_before(rest, at), depth + 1);
    }
    buffer_free(&divider);
    return found;
}

bool is_mhtml(span head)
{
    span headers = span_before(head, mime_headers_size(head)),
         type = mime_type(mime_header(headers, "Content-Type"));
    return mime_header(headers, "MIME-Version").size &&
           (span_starts(type, "multipart/") || span_is(type, "text/html"));
}

status read_mhtml(stream *in, collector *c, error *err)
{
    span part = find_html_part(span_before(stream_need(in, RECORD_BYTES_MAX), RECORD_BYTES_MAX), 0);
    if (!part.size)
        return fail(err, ERR_INVALID, "the MHTML has no whole page in its first %d MiB",
                    RECORD_BYTES_MAX >> 20);
    span headers = span_before(part, mime_headers_size(part));
    span location = mime_header(headers, "Content-Location");
    span transfer = mime_header(headers, "Content-Transfer-Encoding");
    span named = charset_parameter(mime_header(headers, "Content-Type"));
    if (c->config->encoding) /* Which has been applied already, unless the page was hidden from it. */
        named = span_of(span_among(transfer, "quoted-printable base64") < 0 ? "utf-8" : c->config->encoding);
    buffer decoded = {0};
    memory_stream bytes = stream_of(mime_decode(span_after(part, headers.size), transfer, &decoded));
    text_stream text;
    status st = text_stream_open(&text, &bytes.stream, named, err);
    if (st == OK)
        st = read_page(&text.stream, c,
                       &(fields){.values[FIELD_URL] = url_is_web(location) ? location : (span){0}}, err);
    text_stream_close(&text);
    stream_close(&bytes.stream);
    buffer_free(&decoded);
    return st;
}
