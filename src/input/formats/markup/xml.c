#include "input/formats/markup/xml.h"

#include "base/memory.h"
#include "base/utf8.h"
#include "input/formats/markup/markup.h"
#include "input/formats/records/fields.h"
#include "input/formats/streams/charset.h"

#include <libxml/parser.h>
#include <libxml/xmlreader.h>
#include <pthread.h>

enum { TAG_NAME_BYTES_MAX = 32 };

static bool is_name_byte(char c)
{
    return ascii_is_alphanumeric(c) || c == ':' || c == '-' || c == '_' || c == '.';
}

/* In a feed, HTML's tags are text. Elsewhere only those are that HTML leaves unclosed. */
static bool opens_tag(span text, bool in_feed)
{
    size_t start = span_at(text, 1) == '/' ? 2 : 1, end = start;
    while (is_name_byte(span_at(text, end)))
        end++;
    span name = span_after(span_before(text, end), start);
    span rest = span_after(text, end);
    span tag = span_before(rest, span_find_byte(rest, '<'));
    if (!ascii_is_letter(span_at(name, 0)) &&
        (in_feed || !(span_at(rest, 0) & 0x80 || span_starts(name, "_"))))
        return false;
    if (span_find_byte(tag, '>') == tag.size)
        return false;
    if (!in_feed)
        return span_among(name, "br hr img") < 0;
    bool shared = span_among(name, "title link source summary body") >= 0;
    return (shared || !element_traits(name)) && (!span_count(name, '.') || span_count(name, ':'));
}

static void append_byte(buffer *out, char c)
{
    *buffer_extend(out, 1) = (char)((unsigned char)c < ' ' && c != '\n' ? ' ' : c);
}

/* Mends one piece of markup or one byte, and gives its size. */
static size_t mend_next(span text, bool in_feed, buffer *out)
{
    size_t plain = 0;
    for (unsigned char next;
         (next = (unsigned char)span_at(text, plain)) >= ' ' && next != '<' && next != '>' && next != '&';)
        plain++;
    buffer_append(out, text.data, plain);
    if (plain)
        return plain;
    char c = text.data[0];
    if (c == '<' && span_starts(text, "<![CDATA[")) {
        size_t end = span_find(text, "]]>");
        for (size_t at = 0; at < end; at++)
            append_byte(out, text.data[at]);
        buffer_printf(out, "]]>");
        return end + strlen("]]>");
    }
    if (c == '<' && (span_starts(text, "<!--") || span_starts(text, "<?")))
        return span_starts(text, "<?") ? span_find_byte(text, '>') + 1
                                       : span_find(text, "-->") + strlen("-->");
    int code_point = (unsigned char)c;
    size_t size = c == '&' ? reference_read(text, &code_point) : 0;
    if (c == '&' || (c == '<' && !opens_tag(text, in_feed)) ||
        (c == '>' && span_ends(buffer_span(out), "]]")))
        buffer_printf(out, "&#%d;", size ? code_point : c);
    else
        append_byte(out, c);
    return size ? size : 1;
}

/* libxml2 takes memory for each node, and quadratic time in the attributes of a tag. Start from {0}. */
typedef struct {
    size_t marks, attributes, bytes;
    bool in_tag;
    char quote;
} size_guard;

static status check_size(size_guard *g, span text, error *err)
{
    g->bytes += text.size;
    for (size_t at = 0; at < text.size && g->attributes <= XML_ATTRIBUTES_MAX; at++) {
        char c = text.data[at];
        if (c == '<')
            *g = (size_guard){g->marks + 1, .bytes = g->bytes, .in_tag = true};
        else if (g->in_tag && (c == g->quote || (!g->quote && (c == '"' || c == '\''))))
            g->quote = (char)(g->quote ? '\0' : c);
        else if (g->in_tag && !g->quote && c == '=')
            g->marks++, g->attributes++;
        g->in_tag &= g->quote || c != '>';
    }
    if (g->marks <= XML_MARKS_MAX && g->attributes <= XML_ATTRIBUTES_MAX && g->bytes <= RECORD_BYTES_MAX)
        return OK;
    return fail(err, ERR_TOO_LARGE,
                "the XML is past the limit of %d MiB, %d tags and attributes, or %d in a tag",
                RECORD_BYTES_MAX >> 20, XML_MARKS_MAX, XML_ATTRIBUTES_MAX);
}

static void ignore_error(void *context, xmlError *fault)
{
    (void)context, (void)fault;
}

void xml_begin(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, xmlInitParser);
    xmlSetStructuredErrorFunc(NULL, ignore_error);
}

bool xml_find_tag(stream *text, size_t *at, span *name)
{
    for (; (*at = stream_find(text, *at, "<", RECORD_BYTES_MAX)) != SIZE_MAX; ++*at) {
        *name = span_before(span_after(stream_need(text, *at + 1 + TAG_NAME_BYTES_MAX), *at + 1),
                            TAG_NAME_BYTES_MAX);
        const char *end = span_starts(*name, "![CDATA[") ? "]]>" : span_starts(*name, "!--") ? "-->" : NULL;
        size_t size = span_starts(*name, "/");
        while (!end && is_name_byte(span_at(*name, size)))
            size++;
        name->size = size;
        if (!end)
            return true;
        if ((*at = stream_find(text, *at, end, RECORD_BYTES_MAX)) == SIZE_MAX)
            break;
    }
    return false;
}

static status parse_mended(span text, xmlDoc **out, bool *recovered, error *err)
{
    xml_begin();
    xmlParserCtxt *parser = xmlNewParserCtxt();
    *out = xmlCtxtReadMemory(parser, text.data, (int)text.size, NULL, NULL,
                             XML_PARSE_RECOVER | XML_PARSE_NONET | XML_PARSE_NOCDATA | XML_PARSE_NOERROR |
                                 XML_PARSE_NOWARNING);
    *recovered = !parser->wellFormed;
    bool gave_up = parser->disableSAX == 2 || parser->errNo == XML_ERR_INTERNAL_ERROR ||
                   parser->errNo == XML_ERR_NO_MEMORY;
    xmlFreeParserCtxt(parser);
    if (xmlDocGetRootElement(*out) && !gave_up)
        return OK;
    xmlFreeDoc(*out);
    *out = NULL;
    return fail(err, ERR_INVALID, "the XML is damaged, or past the limit of 256 levels or 10 MB in one text");
}

static status mend_and_parse(span text, bool in_feed, xmlDoc **out, bool *recovered, error *err)
{
    *out = NULL;
    if (!utf8_is_valid(text))
        return fail_encoding(err, "the XML");
    buffer mended = {0};
    while (text.size && mended.size <= RECORD_BYTES_MAX)
        text = span_after(text, mend_next(text, in_feed, &mended));
    status st = check_size(&(size_guard){0}, buffer_span(&mended), err);
    if (st == OK)
        st = parse_mended(buffer_span(&mended), out, recovered, err);
    buffer_free(&mended);
    return st;
}

status xml_parse(span text, xmlDoc **out, bool *recovered, error *err)
{
    return mend_and_parse(text, true, out, recovered, err);
}

status xml_parse_strictly(span text, xmlDoc **out, error *err)
{
    bool recovered = false;
    TRY(mend_and_parse(text, false, out, &recovered, err));
    if (!recovered)
        return OK;
    xmlFreeDoc(*out);
    *out = NULL;
    const xmlError *fault = xmlGetLastError();
    return fail(err, ERR_INVALID, "the XML is damaged (%.*s)",
                SPAN_ARGS(span_trim(span_of(fault ? fault->message : NULL))));
}

typedef struct {
    stream *bytes;
    size_guard guard; /* Since the last element was given. */
    error failure;
} guarded_input;

static int give_bytes(void *context, char *out, int size)
{
    guarded_input *in = context;
    span block = span_before(stream_need(in->bytes, 1), (size_t)size);
    /* Nothing that we read so has a DTD, whose entities could multiply. */
    if (span_find(block, "<!DOCTYPE") < block.size || span_find(block, "<!ENTITY") < block.size)
        error_set(&in->failure, ERR_INVALID, "the XML has a DTD, which is not allowed here");
    if (in->failure.code != OK || check_size(&in->guard, block, &in->failure) != OK ||
        stream_status(in->bytes, &in->failure) != OK)
        return -1;
    memcpy(out, block.size ? block.data : "", block.size);
    in->bytes->at += block.size;
    return (int)block.size;
}

status xml_each(stream *bytes, const char *names, xml_element_fn *take, void *context, error *err)
{
    xml_begin();
    guarded_input in = {.bytes = bytes};
    xmlTextReader *reader = xmlReaderForIO(give_bytes, NULL, &in, NULL, "UTF-8",
                                           XML_PARSE_NONET | XML_PARSE_NOCDATA | XML_PARSE_IGNORE_ENC);
    status st = OK;
    int result = reader ? xmlTextReaderRead(reader) : -1;
    while (st == OK && result == 1) {
        bool is_element = xmlTextReaderNodeType(reader) == XML_READER_TYPE_ELEMENT;
        bool is_wanted = is_element && span_among(xml_name(xmlTextReaderCurrentNode(reader)), names) >= 0;
        const xmlNode *element = is_wanted ? xmlTextReaderExpand(reader) : NULL;
        if (element && in.failure.code == OK)
            st = take(context, element, err);
        in.guard.marks = in.guard.bytes = 0;
        result = !is_wanted ? xmlTextReaderRead(reader) : element ? xmlTextReaderNext(reader) : -1;
    }
    xmlFreeTextReader(reader);
    if (st == OK && in.failure.code != OK)
        return error_pass_on(&in.failure, err);
    return st != OK || result == 0 ? st : fail(err, ERR_INVALID, "the XML is damaged or cut short");
}

static const xmlNode *element_from(const xmlNode *node)
{
    while (node && node->type != XML_ELEMENT_NODE)
        node = node->next;
    return node;
}

const xmlNode *xml_first(const xmlNode *parent)
{
    return element_from(parent->children);
}

const xmlNode *xml_next(const xmlNode *node)
{
    return element_from(node->next);
}

span xml_own_text(const xmlNode *node)
{
    return span_of(node->children && node->children->type == XML_TEXT_NODE
                       ? (const char *)node->children->content
                       : NULL);
}

span xml_name(const xmlNode *node)
{
    span name = span_of((const char *)node->name);
    if (span_count(name, ':'))
        span_split(&name, ':');
    return name;
}

span xml_prefix(const xmlNode *node)
{
    span name = span_of((const char *)node->name);
    if (node->ns)
        return span_of((const char *)node->ns->prefix);
    return span_count(name, ':') ? span_split(&name, ':') : (span){0};
}

span xml_attribute(const xmlNode *node, const char *name)
{
    for (const xmlAttr *a = node->properties; a; a = a->next)
        if (span_is(span_of((const char *)a->name), name) && a->children)
            return span_trim(span_of((const char *)a->children->content));
    return (span){0};
}

void xml_append_text(const xmlNode *node, buffer *out)
{
    for (const xmlNode *child = node->children; child; child = child->next)
        if (child->type == XML_TEXT_NODE && child->content)
            buffer_append(out, child->content, strlen((const char *)child->content));
        else if (child->type == XML_ELEMENT_NODE) {
            xml_append_text(child, out);
            buffer_append(out, " ", 1);
        }
}
