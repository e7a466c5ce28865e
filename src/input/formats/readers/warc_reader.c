/* WARC (ISO 28500), and the WET files of plain text that Common Crawl makes from it. libarchive's reader
 * (3.6) is not used: it refuses WARC 1.1, passes over WET records and every page whose address ends in '/',
 * and drops each address's host. */
#include "base/memory.h"
#include "base/url.h"
#include "base/utf8.h"
#include "input/formats/readers/readers.h"
#include "input/formats/streams/charset.h"
#include "input/formats/streams/mime.h"
#include "input/formats/streams/unpack.h"

enum { HEADER_BYTES_MAX = 256 << 10, TEXT_BYTES_TRIED = 256 };

typedef struct {
    collector *collector;
    int64_t *allowance_bytes;
    fields known;
    span content_type;
} capture;

/* UINT64_MAX unless all is digits. */
static uint64_t number_in(span digits, unsigned base)
{
    uint64_t value = 0;
    for (size_t i = 0; i < digits.size; i++) {
        size_t digit = span_find_byte((span){"0123456789abcdef", base}, ascii_lower(digits.data[i]));
        if (digit == base || value > UINT64_MAX >> 8)
            return UINT64_MAX;
        value = value * base + digit;
    }
    return digits.size ? value : UINT64_MAX;
}

/* Crawlers often join the chunks but keep the header, so a body that is not in chunks stays as it is. */
static span join_chunks(span body, buffer *joined)
{
    for (span rest = body; rest.size;) {
        span line = span_split(&rest, '\n');
        uint64_t size = number_in(span_trim(span_split(&line, ';')), 16);
        if (size == 0 || size == UINT64_MAX)
            break;
        span chunk = span_before(rest, size);
        buffer_append(joined, chunk.data, chunk.size);
        rest = span_after(rest, size);
        span_split(&rest, '\n');
    }
    return joined->size ? buffer_span(joined) : body;
}

static status read_plain(capture *cap, stream *text, error *err)
{
    span *v = cap->known.values;
    v[FIELD_TEXT] = stream_need(text, RECORD_BYTES_MAX);
    TRY(stream_status(text, err));
    buffer site = {0};
    v[FIELD_SOURCE] = url_site(v[FIELD_URL], &site);
    status st = collector_add(cap->collector, &cap->known, err);
    buffer_free(&site);
    return st;
}

static status read_content(void *context, stream *bytes, const char *name, error *err)
{
    (void)name;
    capture *cap = context;
    span named = charset_parameter(cap->content_type);
    text_stream text;
    status st =
        text_stream_open(&text, bytes, named.size ? named : span_of(cap->collector->config->encoding), err);
    if (st == OK)
        st = span_starts(cap->content_type, "text/plain")
                 ? read_plain(cap, &text.stream, err)
                 : read_page(&text.stream, cap->collector, &cap->known, err);
    text_stream_close(&text);
    return st;
}

static bool is_wanted(span content_type)
{
    return span_among(mime_type(content_type), "text/html application/xhtml+xml text/plain") >= 0;
}

/* Crawlers also decompress a body and keep its header, and then it begins as text does. */
static packing packing_of_body(span body, span content_encoding)
{
    if (packing_of(body) == PACKING_COMPRESSED)
        return PACKING_COMPRESSED;
    bool has_controls = false;
    for (size_t i = 0; i < MIN(body.size, TEXT_BYTES_TRIED); i++)
        has_controls |= (unsigned char)body.data[i] < ' ' && !is_blank(body.data[i]);
    if (!has_controls && (body.size >= TEXT_BYTES_TRIED || utf8_is_valid(body)))
        return PACKING_NONE;
    return span_is(content_encoding, "br")        ? PACKING_BROTLI
           : span_is(content_encoding, "deflate") ? PACKING_DEFLATE
                                                  : PACKING_NONE;
}

static status read_block(capture *cap, span block, error *err)
{
    span headers = {0};
    if (span_starts(block, "HTTP/")) {
        headers = span_before(block, mime_headers_size(block));
        cap->content_type = mime_header(headers, "Content-Type");
        if (!span_starts(span_after(block, span_find_byte(block, ' ')), " 200"))
            return OK;
    }
    if ((cap->content_type.size && !is_wanted(cap->content_type)) ||
        span_ends(cap->known.values[FIELD_URL], "/robots.txt"))
        return OK;
    buffer joined = {0};
    span body = span_after(block, headers.size);
    if (span_ends(mime_header(headers, "Transfer-Encoding"), "chunked"))
        body = join_chunks(body, &joined);
    memory_stream bytes = stream_of(body);
    packing kind = packing_of_body(body, mime_header(headers, "Content-Encoding"));
    status st = kind == PACKING_NONE
                    ? read_content(cap, &bytes.stream, NULL, err)
                    : unpack(&bytes.stream, kind, cap->allowance_bytes, read_content, cap, err);
    stream_close(&bytes.stream);
    buffer_free(&joined);
    return st;
}

static span without_brackets(span value)
{
    return span_starts(value, "<") && span_ends(value, ">")
               ? span_after(span_before(value, value.size - 1), 1)
               : value;
}

/* A block that is past the limit arrives cut, to be judged by its headers. */
static status read_capture(capture cap, span headers, span block, bool is_cut, error *err)
{
    span *v = cap.known.values;
    v[FIELD_URL] = without_brackets(mime_header(headers, "WARC-Target-URI"));
    v[FIELD_ID] = without_brackets(mime_header(headers, "WARC-Record-ID"));
    v[FIELD_TIME] = mime_header(headers, "WARC-Date");
    cap.known.names[FIELD_TIME] = span_of("the capture");
    cap.content_type = mime_header(headers, "Content-Type");
    if (span_among(mime_header(headers, "WARC-Type"), "response resource conversion") < 0 ||
        !url_is_web(v[FIELD_URL]))
        return OK;
    if (is_cut && !is_wanted(cap.content_type) && !is_wanted(mime_header(block, "Content-Type")))
        return OK;
    error why;
    status st = is_cut ? fail(&why, ERR_TOO_LARGE, "the page is larger than the limit of %d MiB",
                              RECORD_BYTES_MAX >> 20)
                       : read_block(&cap, block, &why);
    if (cap.collector->failure != OK)
        return fail(err, st, "%s", why.message);
    if (st != OK) {
        error_place(&why, "%.*s", SPAN_ARGS(span_before(v[FIELD_URL], 200)));
        collector_refuse(cap.collector, cap.known.line, &why);
    }
    return OK;
}

static bool skip(stream *in, uint64_t size)
{
    for (size_t step; size && (step = MIN(stream_need(in, 1).size, size)); size -= step)
        stream_consume(in, step);
    return size == 0;
}

status read_warc(stream *in, collector *c, int64_t *allowance_bytes, error *err)
{
    for (size_t at; (at = stream_find(in, 0, "WARC/", HEADER_BYTES_MAX)) != SIZE_MAX;) {
        stream_consume(in, at);
        capture cap = {c, allowance_bytes, .known.line = stream_line_number(in)};
        span window = stream_peek(in, HEADER_BYTES_MAX);
        size_t head_size = mime_headers_size(window);
        uint64_t size = number_in(mime_header(span_before(window, head_size), "Content-Length"), 10);
        if (size == UINT64_MAX) {
            collector_refuse(c, cap.known.line,
                             &(error){ERR_INVALID, "the WARC record has no Content-Length"});
            stream_consume(in, head_size ? head_size : window.size);
            continue;
        }
        size_t taken = size > RECORD_BYTES_MAX ? HEADER_BYTES_MAX : size;
        window = span_before(stream_need(in, head_size + taken), head_size + taken);
        if (window.size == head_size + taken)
            TRY(read_capture(cap, span_before(window, head_size), span_after(window, head_size), taken < size,
                             err));
        if (!skip(in, head_size + size))
            return fail(err, ERR_INVALID, "the last WARC record is cut short");
    }
    return span_trim(stream_window(in)).size ? fail(err, ERR_INVALID, "what follows a WARC record is not one")
                                             : OK;
}
