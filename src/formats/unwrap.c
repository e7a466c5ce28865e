#include "formats/unwrap.h"

#include "base/memory.h"
#include "formats/charset.h"
#include "formats/readers.h"
#include "formats/sniff.h"
#include "formats/unpack.h"

enum { MAGIC_BYTES = 512, HEADERS_BYTES = 16 << 10 };

typedef struct {
    unwrapper *u;
    const char *name;
    const char *path; /* Inside the last bundle, whose own name tells only when it was made. */
    int depth;
    bool in_folder;
} layer;

static status read_layer(const layer *l, stream *bytes, error *err);

static status read_text(const layer *l, stream *text, collector *c, error *err)
{
    span head = stream_peek(text, ARTICLE_BYTES_MAX + 1);
    input_format format;
    TRY(sniff_format(span_before(head, ARTICLE_BYTES_MAX), span_of(l->name), c->config, &format, err));
    if (!span_trim(head).size && text->ended)
        return OK;
    static const char *const names[] = {
        [FORMAT_AUTO] = "plain text", [FORMAT_JSON] = "JSON",        [FORMAT_CSV] = "table",
        [FORMAT_TEXT] = "plain text", [FORMAT_LINES] = "plain text", [FORMAT_HTML] = "page",
        [FORMAT_FEED] = "feed"};
    c->format = names[format];
    switch (format) {
    case FORMAT_JSON:
        return read_json(text, c, NULL, err);
    case FORMAT_CSV:
        return read_csv(text, c, err);
    case FORMAT_HTML:
        return read_page(text, c, &(fields){0}, err);
    case FORMAT_FEED:
        return read_feed(text, c, NULL, err);
    default:
        if (format == FORMAT_AUTO && l->in_folder && head.size <= ARTICLE_BYTES_MAX)
            format = FORMAT_TEXT;
        return read_plain_text(text, c, format, err);
    }
}

static status decode_and_read(const layer *l, stream *bytes, collector *c, error *err)
{
    if (span_starts(stream_window(bytes), "WARC/1.") || span_starts(stream_window(bytes), "WARC/0.")) {
        c->format = "WARC";
        return read_warc(bytes, c, &l->u->allowance_bytes, err);
    }
    if (c->config->format == FORMAT_AUTO &&
        is_mhtml(span_before(stream_peek(bytes, HEADERS_BYTES), HEADERS_BYTES))) {
        c->format = "MHTML";
        return read_mhtml(bytes, c, err);
    }
    text_stream text;
    status st = text_stream_open(&text, bytes, span_of(c->config->encoding), err);
    if (st == OK)
        st = read_text(l, &text.stream, c, err);
    text_stream_close(&text);
    return st;
}

static status read_documents(const layer *l, stream *bytes, error *err)
{
    unwrapper *u = l->u;
    collector c = {.name = l->name,
                   .config = u->config,
                   .handler = u->handler,
                   .account = u->account,
                   .notice = u->notice,
                   .path = l->path};
    u->collector = &c;
    status st = decode_and_read(l, bytes, &c, err);
    if (u->failure == OK)
        u->failure = collector_settle(&c, err);
    u->collector = NULL;
    collector_close(&c);
    return u->failure != OK ? u->failure : st;
}

static void refuse_file(const layer *l, const error *why)
{
    collector c = {.name = l->name, .handler = l->u->handler};
    collector_refuse(&c, 0, why);
}

static status read_inner(void *context, stream *content, const char *member, error *err)
{
    layer inner = *(const layer *)context;
    inner.depth++;
    if (!member)
        return read_layer(&inner, content, err);
    if (span_is(span_of(member), "[Content_Types].xml") || span_is(span_of(member), "mimetype") ||
        span_starts(span_of(member), "_rels/") || span_starts(span_of(member), "docProps/") ||
        span_starts(span_of(member), "xl/"))
        return fail(err, ERR_INVALID, "office documents are not read; save it as CSV or as text");
    char *name = memory_printf("%s/%s", inner.name, member);
    inner.name = name;
    inner.path = member;
    inner.in_folder = true;
    status st = is_clutter(span_of(member)) ? OK : read_layer(&inner, content, err);
    if (st != OK && inner.u->failure == OK && content->failure.code == OK) {
        refuse_file(&inner, err);
        st = OK;
    }
    free(name);
    /* What was not read still counts against the allowance. */
    while (st == OK && stream_need(content, 1).size)
        stream_consume(content, stream_window(content).size);
    return st;
}

static status read_layer(const layer *l, stream *bytes, error *err)
{
    packing kind = packing_of(stream_peek(bytes, MAGIC_BYTES));
    if (kind != PACKING_NONE && l->depth == UNWRAP_DEPTH_MAX)
        return fail(err, ERR_TOO_LARGE, "it is packed more than %d layers deep", UNWRAP_DEPTH_MAX);
    layer outer = *l;
    status st = kind == PACKING_NONE ? read_documents(l, bytes, err)
                                     : unpack(bytes, kind, &l->u->allowance_bytes, read_inner, &outer, err);
    /* A failure of the bytes is the cause of any other. */
    return bytes->failure.code != OK ? stream_status(bytes, err) : st;
}

status unwrap(unwrapper *u, stream *bytes, const char *name, error *err)
{
    layer l = {u, name, name, 0, u->in_folder};
    u->allowance_bytes = UNPACKED_BYTES_FREE;
    error why = {0};
    status st = read_layer(&l, bytes, &why);
    if (u->failure != OK)
        return fail(err, u->failure, "%s", why.message);
    if (st != OK)
        refuse_file(&l, &why);
    return OK;
}
