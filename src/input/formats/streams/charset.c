#include "input/formats/streams/charset.h"

#include "base/memory.h"
#include "input/formats/markup/xml.h"
#include "input/formats/streams/mime.h"

#include <libxml/HTMLparser.h>
#include <libxml/parserInternals.h>
#include <stdio.h>

enum { DECLARATION_BYTES_MAX = 16 << 10 };

span charset_parameter(span content_type)
{
    return mime_parameter(content_type, "charset");
}

typedef struct {
    char text[UCNV_MAX_CONVERTER_NAME_LENGTH];
} charset_name;

static void note_encoding(xmlParserCtxt *parser)
{
    charset_name *name = parser->_private;
    if (parser->input && parser->input->encoding)
        snprintf(name->text, sizeof name->text, "%s", (const char *)parser->input->encoding);
}

/* An element that HTML lacks ends the search, so a page that is quoted in a feed does not speak for it. */
static void stop_after_head(void *parser, const xmlChar *element, const xmlChar **attributes)
{
    (void)attributes;
    note_encoding(parser);
    if (!htmlTagLookup(element))
        xmlStopParser(parser);
}

static void ask_libxml(span head, bool as_xml, charset_name *name)
{
    xmlParserCtxt *parser = xmlCreateMemoryParserCtxt(head.data, (int)head.size);
    *parser->sax = (xmlSAXHandler){.startElement = stop_after_head};
    parser->_private = name;
    if (as_xml) {
        xmlParseXMLDecl(parser);
        if (parser->encoding)
            snprintf(name->text, sizeof name->text, "%s", (const char *)parser->encoding);
        note_encoding(parser);
    } else {
        htmlParseDocument(parser);
    }
    xmlFreeParserCtxt(parser);
}

/* By the XML declaration, or else by <meta>. libxml2 sees only ASCII, so that it guesses nothing. */
static span declared_in(span head, charset_name *name)
{
    xml_begin();
    char ascii[DECLARATION_BYTES_MAX];
    head = span_before(head, sizeof ascii);
    for (size_t i = 0; i < head.size; i++)
        ascii[i] = (char)(head.data[i] & 0x80 || !head.data[i] ? '?' : head.data[i]);
    if (span_starts(head, "<?xml "))
        ask_libxml((span){ascii, head.size}, true, name);
    if (!name->text[0])
        ask_libxml((span){ascii, head.size}, false, name);
    /* A declaration that could be read as ASCII is not in a wide encoding, whatever it says. */
    span found = span_trim(span_of(name->text));
    return span_starts(found, "utf") || span_is(found, "unicode") ? (span){0} : found;
}

/* As on the web (the WHATWG Encoding Standard), a few names stand for the larger encodings that their users
 * really write. */
static const char *superset_of(const char *label)
{
    static const struct {
        const char *names, *superset;
    } supersets[] = {
        {"ISO_8859-1:1987 ANSI_X3.4-1968", "windows-1252"},
        {"ISO_8859-9:1989", "windows-1254"},
        {"TIS-620 iso-8859-11", "windows-874"},
        {"EUC-KR KS_C_5601-1987", "windows-949"},
        {"GB2312 GBK", "gb18030"},
    };
    span standard = span_of(ucnv_getStandardName(label, "IANA", &(UErrorCode){U_ZERO_ERROR}));
    for (size_t i = 0; i < COUNT_OF(supersets); i++)
        if (span_among(standard.size ? standard : span_of(label), supersets[i].names) >= 0)
            return supersets[i].superset;
    return label;
}

static UConverter *open_converter(span name)
{
    char label[UCNV_MAX_CONVERTER_NAME_LENGTH];
    snprintf(label, sizeof label, "%.*s", SPAN_ARGS(name));
    UErrorCode code = U_ZERO_ERROR;
    UConverter *converter = strpbrk(label, "/\\") ? NULL : ucnv_open(superset_of(label), &code);
    if (converter)
        ucnv_setToUCallBack(converter, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &code);
    return converter;
}

bool charset_is_known(span name)
{
    UConverter *converter = open_converter(name);
    ucnv_close(converter);
    return converter != NULL;
}

/* Converts up to a fault, or as much as fills a block. */
static UErrorCode convert_some(text_stream *t, const char **next, const char *end, bool last)
{
    buffer *out = &t->stream.bytes;
    size_t room = MIN(3 * (size_t)(end - *next) + 2 * sizeof t->pivot, STREAM_BLOCK_BYTES);
    char *written = buffer_extend(out, room);
    UErrorCode code = U_ZERO_ERROR;
    ucnv_convertEx(t->to, t->from, &written, written + room, next, end, t->pivot, &t->pivot_read,
                   &t->pivot_written, t->pivot + COUNT_OF(t->pivot), false, last, &code);
    buffer_truncate(out, (size_t)(written - out->data));
    return code;
}

static void convert(text_stream *t, span raw, bool last)
{
    const char *next = raw.data, *end = raw.data + raw.size;
    UErrorCode code;
    do {
        code = convert_some(t, &next, end, last);
        if (U_FAILURE(code) && code != U_BUFFER_OVERFLOW_ERROR) {
            convert_some(t, &next, next, false); /* What came before the fault may still be in the pivot. */
            buffer_append(&t->stream.bytes, "\xff", 1);
        }
    } while (code == U_BUFFER_OVERFLOW_ERROR || (U_FAILURE(code) && next < end));
}

/* Turns CR and CRLF into LF, from a place onwards. */
static void unify_line_ends(text_stream *t, size_t from)
{
    buffer *out = &t->stream.bytes;
    size_t kept = from + (t->after_return ? 0 : span_find_byte(span_after(buffer_span(out), from), '\r'));
    for (size_t at = kept; at < out->size; at++) {
        char c = out->data[at];
        if (c != '\n' || !t->after_return)
            out->data[kept++] = (char)(c == '\r' ? '\n' : c);
        t->after_return = c == '\r';
    }
    buffer_truncate(out, kept);
}

static stream_state fill_text(stream *s)
{
    text_stream *t = (text_stream *)s;
    stream_state state = stream_window(t->raw).size ? STREAM_MORE : stream_more(t->raw);
    span raw = stream_window(t->raw);
    size_t before = s->bytes.size;
    if (t->from)
        convert(t, raw, state == STREAM_ENDED);
    else
        buffer_append(&s->bytes, raw.data, raw.size);
    t->raw->at += raw.size;
    unify_line_ends(t, before);
    if (state == STREAM_ENDED)
        s->failure = t->raw->failure;
    return state;
}

status text_stream_open(text_stream *t, stream *raw, span named, error *err)
{
    *t = (text_stream){.stream.fill = fill_text, .raw = raw};
    t->pivot_read = t->pivot_written = t->pivot;
    span head = stream_peek(raw, 4);
    t->stream.slow = raw->slow;
    UErrorCode code = U_ZERO_ERROR;
    int32_t mark_size = 0;
    span marked =
        span_of(ucnv_detectUnicodeSignature(head.data, (int32_t)MIN(head.size, 4), &mark_size, &code));
    if (span_starts(marked, "UTF-") && !span_is(marked, "UTF-7")) {
        named = marked;
        raw->at += (size_t)mark_size;
    }
    charset_name declared = {0};
    if (!named.size && span_starts(span_skip_blanks(head), "<"))
        named = declared_in(span_skip_blanks(stream_peek(raw, DECLARATION_BYTES_MAX)), &declared);
    if (!named.size || span_among(named, "utf-8 utf8") >= 0)
        return OK;
    if (!(t->from = open_converter(named)))
        return fail(err, ERR_INVALID, "its encoding \"%.*s\" is unknown; name another with --encoding",
                    SPAN_ARGS(span_before(named, 40)));
    t->to = ucnv_open("UTF-8", &code);
    return OK;
}

void text_stream_close(text_stream *t)
{
    ucnv_close(t->from);
    ucnv_close(t->to);
    stream_close(&t->stream);
}

status fail_encoding(error *err, const char *part)
{
    return fail(err, ERR_INVALID,
                "%s is not valid UTF-8, or not in the encoding declared; name the right one, as in "
                "--encoding windows-1252",
                part);
}
