#include "input/formats/dispatch.h"

#include "base/memory.h"
#include "input/formats/markup/html_stream.h"
#include "input/formats/office/office.h"
#include "input/formats/readers/readers.h"
#include "input/formats/sniff.h"
#include "input/formats/streams/charset.h"
#include "input/formats/streams/unpack.h"

enum { MAGIC_BYTES = 512 };
enum {
    EXPORT_HEAD_BYTES = 64 << 10,
    EXPORT_HTML_HEAD_BYTES = 1 << 20
}; /* Scripts may fill most of the second. */

typedef struct {
    file_dispatch *u;
    const char *name;
    const char *path; /* Inside the last bundle, whose own name tells only when it was made. */
    int depth;
    bool in_folder;
    office_package *package; /* In a bundle, which may prove to be one. */
} layer;

typedef status reader_fn(const layer *l, stream *in, collector *c, error *err);

static status read_layer(const layer *l, stream *bytes, error *err);

static const export_layout *export_in(stream *text, const input_config *config)
{
    return config->format == FORMAT_AUTO
               ? export_layout_of(span_before(stream_peek(text, EXPORT_HEAD_BYTES), EXPORT_HEAD_BYTES))
               : NULL;
}

static status read_html(stream *html, collector *c, error *err)
{
    buffer head = {0};
    if (c->config->format == FORMAT_AUTO)
        html_append_lines(span_before(stream_need(html, EXPORT_HTML_HEAD_BYTES), EXPORT_HTML_HEAD_BYTES),
                          &head);
    const export_layout *layout = export_layout_of(buffer_span(&head));
    buffer_free(&head);
    if (!layout)
        return read_page(html, c, &(fields){0}, err);
    html_stream lines = html_stream_of(html);
    status st = read_export(&lines.stream, c, layout, false, err);
    stream_close(&lines.stream);
    return st;
}

static status read_text(const layer *l, stream *text, collector *c, error *err)
{
    span head = stream_peek(text, ARTICLE_BYTES_MAX + 1);
    if (c->config->format == FORMAT_AUTO && is_mhtml(span_before(head, ARTICLE_BYTES_MAX))) {
        c->format = "MHTML";
        return read_mhtml(text, c, err);
    }
    input_format format;
    TRY(sniff_format(span_before(head, ARTICLE_BYTES_MAX), span_of(l->name), c->config, &format, err));
    if (!span_trim(head).size && text->ended)
        return OK;
    bool is_short = head.size <= ARTICLE_BYTES_MAX;
    const export_layout *layout = format == FORMAT_AUTO ? export_in(text, c->config) : NULL;
    if (layout)
        return read_export(text, c, layout, true, err);
    switch (format) {
    case FORMAT_JSON:
        c->format = "JSON";
        return read_json(text, c, NULL, err);
    case FORMAT_CSV:
        c->format = "CSV";
        return read_csv(text, c, err);
    case FORMAT_HTML:
        c->format = "HTML";
        return read_html(text, c, err);
    case FORMAT_FEED:
        c->format = "feed";
        return read_feed(text, c, NULL, err);
    case FORMAT_XML:
        return read_xml(text, c, err);
    case FORMAT_VERTICAL:
        c->format = "a token a line";
        return read_vertical(text, c, err);
    default:
        c->format = "plain text";
        return read_plain_text(text, c,
                               format == FORMAT_AUTO && l->in_folder && is_short ? FORMAT_TEXT : format, err);
    }
}

static status read_word(const layer *l, stream *text, collector *c, error *err)
{
    (void)l;
    const export_layout *layout = export_in(text, c->config);
    c->format = "DOCX";
    return layout ? read_export(text, c, layout, false, err)
                  : read_plain_text(text, c, c->config->format == FORMAT_LINES ? FORMAT_LINES : FORMAT_TEXT,
                                    err);
}

static status read_sheet(const layer *l, stream *text, collector *c, error *err)
{
    (void)l;
    c->format = "XLSX";
    return read_sheet_rows(text, c, err);
}

static status decode_and_read(const layer *l, stream *bytes, collector *c, error *err)
{
    if (span_starts(stream_window(bytes), "WARC/1.") || span_starts(stream_window(bytes), "WARC/0.")) {
        c->format = "WARC";
        return read_warc(bytes, c, &l->u->allowance_bytes, err);
    }
    text_stream text;
    status st = text_stream_open(&text, bytes, span_of(c->config->encoding), err);
    if (st == OK)
        st = read_text(l, &text.stream, c, err);
    text_stream_close(&text);
    return st;
}

static collector collector_of(const layer *l)
{
    const file_dispatch *u = l->u;
    return (collector){l->name, u->config, u->handler, u->account, u->notice, .path = l->path};
}

static status read_documents(const layer *l, reader_fn *read, stream *in, error *err)
{
    file_dispatch *u = l->u;
    collector c = collector_of(l);
    u->collector = &c;
    status st = read(l, in, &c, err);
    if (u->failure == OK)
        u->failure = collector_settle(&c, err);
    u->collector = NULL;
    collector_close(&c);
    return u->failure != OK ? u->failure : st;
}

static void refuse_file(const layer *l, const error *why)
{
    collector c = collector_of(l);
    collector_refuse(&c, 0, why);
}

typedef struct {
    const layer *layer;
    size_t tables;
    error no_table; /* Of the first sheet that is none. */
} office_reading;

/* A workbook often has a sheet of notes beside its table, which is no fault. */
static status read_office_part(void *context, stream *text, const char *sheet, error *err)
{
    office_reading *r = context;
    layer part = *r->layer;
    if (!sheet)
        return read_documents(&part, read_word, text, err);
    if (!span_trim(stream_need(text, STREAM_BLOCK_BYTES)).size && text->ended)
        return OK;
    char *name = memory_printf("%s/%s", part.name, sheet);
    part.name = name;
    status st = read_documents(&part, read_sheet, text, err);
    r->tables += st == OK;
    if (st != OK && part.u->failure == OK) {
        error_place(err, "%s", sheet);
        r->no_table = r->no_table.code == OK ? *err : r->no_table;
        st = OK;
    }
    free(name);
    return st;
}

static status read_office(const layer *l, error *err)
{
    office_reading r = {.layer = l};
    TRY(office_read(l->package, &l->u->allowance_bytes, read_office_part, &r, err));
    if (r.no_table.code != OK && !r.tables)
        return fail(err, r.no_table.code, "%s", r.no_table.message);
    collector c = collector_of(l);
    if (r.no_table.code != OK)
        collector_notice(&c, NOTICE_UNREAD_SHEET, 0, "passed over %s", r.no_table.message);
    return OK;
}

static status read_member(layer inner, stream *content, const char *member, error *err)
{
    if (span_is(span_of(member), "mimetype"))
        return fail(err, ERR_INVALID, "OpenDocument and EPUB are not read; save it as DOCX or XLSX");
    TRY(office_add(inner.package, member, content, err));
    if (inner.package->is_office || is_clutter(span_of(member)))
        return OK;
    char *name = memory_printf("%s/%s", inner.name, member);
    inner.name = name;
    inner.path = member;
    inner.in_folder = true;
    status st = read_layer(&inner, content, err);
    if (st != OK && inner.u->failure == OK && content->failure.code == OK) {
        refuse_file(&inner, err);
        st = OK;
    }
    free(name);
    return st;
}

static status read_inner(void *context, stream *content, const char *member, error *err)
{
    layer inner = *(const layer *)context;
    inner.depth++;
    if (!member)
        return read_layer(&inner, content, err);
    TRY(read_member(inner, content, member, err));
    /* What was not read still counts against the allowance. */
    while (stream_need(content, 1).size)
        content->at += stream_window(content).size;
    return OK;
}

static status read_packed(layer l, stream *bytes, packing kind, error *err)
{
    if (l.depth == PACKING_DEPTH_MAX)
        return fail(err, ERR_TOO_LARGE, "it is packed more than %d layers deep", PACKING_DEPTH_MAX);
    office_package package = {.bytes.folder = l.u->config->spill_folder};
    l.package = &package;
    status st = unpack(bytes, kind, &l.u->allowance_bytes, read_inner, &l, err);
    if (st == OK && package.is_office)
        st = read_office(&l, err);
    office_close(&package);
    return st;
}

static status read_layer(const layer *l, stream *bytes, error *err)
{
    packing kind = packing_of(stream_peek(bytes, MAGIC_BYTES));
    status st = kind == PACKING_NONE ? read_documents(l, decode_and_read, bytes, err)
                                     : read_packed(*l, bytes, kind, err);
    /* A failure of the bytes is the cause of any other. */
    return bytes->failure.code != OK ? stream_status(bytes, err) : st;
}

status dispatch_file(file_dispatch *u, stream *bytes, const char *name, error *err)
{
    layer l = {u, name, name, .in_folder = u->in_folder};
    u->allowance_bytes = UNPACKED_BYTES_FREE;
    error why = {0};
    status st = read_layer(&l, bytes, &why);
    if (u->failure != OK)
        return fail(err, u->failure, "%s", why.message);
    if (st != OK)
        refuse_file(&l, &why);
    return OK;
}
