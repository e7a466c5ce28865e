#include "input/formats/readers/feed.h"

#include "base/utf8.h"
#include "input/formats/markup/markup.h"
#include "input/formats/readers/readers.h"
#include "input/formats/sniff.h"
#include "input/formats/streams/charset.h"

static status read_any_feed(stream *text, collector *c, const char *url, error *err)
{
    input_format format;
    span head = span_before(stream_peek(text, STREAM_BLOCK_BYTES), STREAM_BLOCK_BYTES);
    if (sniff_format(head, (span){0}, c->config, &format, NULL) != OK)
        format = FORMAT_AUTO;
    if (format == FORMAT_FEED)
        return read_feed(text, c, url, err);
    if (format != FORMAT_JSON)
        return fail(err, ERR_INVALID, "this is %s RSS, Atom or JSON Feed",
                    format == FORMAT_HTML ? "a web page, not" : "not");
    TRY(read_json(text, c, url, err));
    return c->counts.items || !c->counts.refused
               ? OK
               : fail(err, ERR_INVALID, "the JSON has no item that can be read");
}

status feed_read(span bytes, const feed_origin *origin, const feed_handler *handler, feed_counts *counts,
                 error *err)
{
    collector c = {.config = &(input_config){0}, .handler = *handler};
    memory_stream raw = stream_of(bytes);
    text_stream text;
    bool is_json = span_among(span_before(span_skip_blanks(bytes), 1), "{ [") >= 0; /* So UTF-8: RFC 8259. */
    span charset = is_json ? (span){0} : charset_parameter(span_of(origin->content_type));
    status st = text_stream_open(&text, &raw.stream, charset, err);
    if (st == OK)
        st = read_any_feed(&text.stream, &c, origin->url, err);
    if (counts)
        *counts = c.counts;
    collector_close(&c);
    text_stream_close(&text);
    stream_close(&raw.stream);
    return st;
}

static status take_outline(const markup_token *tag, opml_fn *take, void *context, error *err)
{
    span title = markup_attribute(tag, "title");
    buffer url = {0}, name = {0};
    references_resolve(span_trim(markup_attribute(tag, "xmlUrl")), &url);
    references_resolve(title.size ? title : markup_attribute(tag, "text"), &name);
    bool named = name.size && utf8_is_valid(buffer_span(&name));
    status st = url.size ? take(context, url.data, named ? name.data : "", err) : OK;
    buffer_free(&url);
    buffer_free(&name);
    return st;
}

static status read_outlines(span text, opml_fn *take, void *context, error *err)
{
    bool is_opml = false, closed = false;
    markup_token tag;
    for (markup m = {.rest = text, .is_page = true}; markup_next(&m, &tag);) {
        is_opml |= span_is(tag.name, "opml");
        closed |= span_is(tag.name, "opml") && tag.kind == MARKUP_CLOSE;
        if (is_opml && tag.kind == MARKUP_OPEN && span_is(tag.name, "outline"))
            TRY(take_outline(&tag, take, context, err));
    }
    if (!is_opml)
        return fail(err, ERR_NOT_FOUND, "this is not OPML");
    return closed ? OK : fail(err, ERR_INVALID, "the OPML is not closed; it may be cut short");
}

status opml_read(span bytes, opml_fn *take, void *context, error *err)
{
    memory_stream raw = stream_of(bytes);
    text_stream text;
    status st = text_stream_open(&text, &raw.stream, (span){0}, err);
    if (st == OK)
        st = read_outlines(stream_need(&text.stream, SIZE_MAX), take, context, err);
    text_stream_close(&text);
    stream_close(&raw.stream);
    return st;
}
