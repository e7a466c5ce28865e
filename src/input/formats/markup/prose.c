#include "input/formats/markup/prose.h"

#include "base/scan.h"
#include "input/formats/markup/markup.h"

void prose_append(buffer *out, span text, bool keep_newlines)
{
    size_t kept = out->size;
    references_resolve(text, out);
    for (size_t at = kept; at < out->size; at++) {
        char c = out->data[at];
        if (c == '\xc2' && out->data[at + 1] == '\xa0') { /* A space that does not break. */
            c = ' ';
            at++;
        }
        if (!is_blank(c))
            out->data[kept++] = c;
        else if (kept && !is_blank(out->data[kept - 1]))
            out->data[kept++] = ' ';
        if (c == '\n' && keep_newlines && kept)
            out->data[kept - 1] = '\n';
    }
    buffer_truncate(out, kept);
}

void prose_end_paragraph(buffer *out)
{
    if (out->size && is_blank(out->data[out->size - 1]))
        out->data[out->size - 1] = '\n';
    else if (out->size)
        buffer_append(out, "\n", 1);
}

typedef enum { HTML_NONE, HTML_INLINE, HTML_PARAGRAPHS } html_use;

static html_use html_in(span text)
{
    html_use use = HTML_NONE;
    markup_token token;
    for (markup m = {.rest = text}; markup_next(&m, &token);) {
        if (span_is(token.name, "p") ||
            (token.kind == MARKUP_CLOSE && token.traits & ELEMENT_BLOCK && span_at(text, 0) == '<'))
            return HTML_PARAGRAPHS;
        if (token.traits & ELEMENT_KNOWN && (token.kind == MARKUP_CLOSE || token.traits & ELEMENT_VOID))
            use = HTML_INLINE;
    }
    return use;
}

static void append_html(buffer *out, span html, bool keep_newlines)
{
    markup_token token;
    for (markup m = {.rest = html}; markup_next(&m, &token);)
        if (token.kind == MARKUP_TEXT)
            prose_append(out, token.text, keep_newlines);
        else if (token.traits & ELEMENT_BLOCK)
            prose_end_paragraph(out);
}

static void append_plain(buffer *out, span text)
{
    while (text.size) {
        references_resolve(span_split(&text, '\r'), out);
        if (text.size && text.data[0] != '\n')
            buffer_append(out, "\n", 1);
    }
}

span prose_of(span text, buffer *scratch)
{
    text = span_trim(text);
    html_use use = html_in(text);
    if (use == HTML_NONE && span_find_byte(text, '&') == text.size && span_find_byte(text, '\r') == text.size)
        return text;
    buffer_truncate(scratch, 0);
    if (use == HTML_NONE)
        append_plain(scratch, text);
    else
        append_html(scratch, text, use == HTML_INLINE);
    /* Resolving references uncovers HTML that was escaped once too often. */
    if (use == HTML_NONE && span_starts(text, "&lt;") && (use = html_in(buffer_span(scratch))) != HTML_NONE) {
        buffer escaped = *scratch;
        *scratch = (buffer){0};
        append_html(scratch, buffer_span(&escaped), use == HTML_INLINE);
        buffer_free(&escaped);
    }
    return span_trim(buffer_span(scratch));
}
