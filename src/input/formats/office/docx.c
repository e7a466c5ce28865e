/* The paragraphs of a Word file, as they would be with its tracked changes accepted. Headers, footers, notes
 * and comments lie in other parts, and are not read. */
#include "input/formats/markup/xml.h"
#include "input/formats/office/office_parts.h"

typedef struct {
    office_output *out;
    buffer text;
} conversion;

static void append_runs(const xmlNode *parent, buffer *out)
{
    for (const xmlNode *node = xml_first(parent); node; node = xml_next(node)) {
        span name = xml_name(node);
        if (span_is(name, "t"))
            xml_append_text(node, out);
        else if (span_is(name, "tab"))
            buffer_printf(out, "\t");
        else if (span_is(name, "noBreakHyphen"))
            buffer_printf(out, "-");
        else if (span_among(name, "pPr del moveFrom rt Fallback") < 0) /* The last repeats a text box. */
            append_runs(node, out);
        if (span_among(name, "p br cr") >= 0)
            buffer_printf(out, "\n\n");
    }
}

static status take_paragraph(void *context, const xmlNode *paragraph, error *err)
{
    conversion *c = context;
    buffer_truncate(&c->text, 0);
    append_runs(paragraph, &c->text);
    buffer_printf(&c->text, "\n\n");
    return office_write(c->out, buffer_span(&c->text), err);
}

status docx_convert(stream *xml, office_output *out, error *err)
{
    conversion c = {.out = out};
    status st = xml_each(xml, "p", take_paragraph, &c, err);
    buffer_free(&c.text);
    return st;
}
