#include "formats/xml.h"

#include "base/scan.h"
#include "base/utf8.h"
#include "formats/charset.h"
#include "formats/fields.h"
#include "formats/markup.h"

#include <libxml/parser.h>
#include <pthread.h>

static bool is_name_byte(char c)
{
    return ascii_is_alphanumeric(c) || c == ':' || c == '-' || c == '_' || c == '.';
}

static bool opens_feed_tag(span text)
{
    size_t start = span_at(text, 1) == '/' ? 2 : 1, end = start;
    while (is_name_byte(span_at(text, end)))
        end++;
    span name = span_after(span_before(text, end), start);
    span rest = span_after(text, end);
    span tag = span_before(rest, span_find_byte(rest, '<'));
    bool shared = span_among(name, "title link source summary body") >= 0;
    return ascii_is_letter(span_at(name, 0)) && (shared || !element_traits(name)) &&
           span_find_byte(tag, '>') < tag.size && (!span_count(name, '.') || span_count(name, ':'));
}

static void append_byte(buffer *out, char c)
{
    *buffer_extend(out, 1) = (char)((unsigned char)c < ' ' && c != '\n' ? ' ' : c);
}

/* Mends one piece of markup or one byte, and gives its size. */
static size_t mend_next(span text, buffer *out)
{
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
    if (c == '&' || (c == '<' && !opens_feed_tag(text)) || (c == '>' && span_ends(buffer_span(out), "]]")))
        buffer_printf(out, "&#%d;", size ? code_point : c);
    else
        append_byte(out, c);
    return size ? size : 1;
}

/* libxml2 takes memory for each node, and quadratic time in the attributes of a tag. */
static status check_size(span text, error *err)
{
    for (size_t marks = 0; text.size;) {
        span piece = span_split(&text, '<');
        size_t attributes = 0;
        for (char quote = '\0'; piece.size && (quote || piece.data[0] != '>'); piece = span_after(piece, 1)) {
            char c = piece.data[0];
            attributes += c == '=' && !quote;
            if (c == quote || (!quote && (c == '"' || c == '\'')))
                quote = (char)(quote ? '\0' : c);
        }
        if ((marks += 1 + attributes) > XML_MARKS_MAX || attributes > XML_ATTRIBUTES_MAX)
            return fail(err, ERR_TOO_LARGE,
                        "the XML is past the limit of %d tags and attributes, or %d in a tag", XML_MARKS_MAX,
                        XML_ATTRIBUTES_MAX);
    }
    return OK;
}

static void ignore_error(void *context, xmlError *fault)
{
    (void)context;
    (void)fault;
}

static status parse_mended(span text, xmlDoc **out, bool *recovered, error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, xmlInitParser);
    xmlParserCtxt *parser = xmlNewParserCtxt();
    parser->sax->serror = ignore_error;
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

status xml_parse(span text, xmlDoc **out, bool *recovered, error *err)
{
    *out = NULL;
    if (!utf8_is_valid(text))
        return fail_encoding(err, "the XML");
    buffer mended = {0};
    while (text.size && mended.size <= RECORD_BYTES_MAX)
        text = span_after(text, mend_next(text, &mended));
    status st = text.size ? fail(err, ERR_TOO_LARGE, "the XML is larger than the limit of %d MiB",
                                 RECORD_BYTES_MAX >> 20)
                          : check_size(buffer_span(&mended), err);
    if (st == OK)
        st = parse_mended(buffer_span(&mended), out, recovered, err);
    buffer_free(&mended);
    return st;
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
