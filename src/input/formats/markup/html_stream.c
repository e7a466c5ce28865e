#include "input/formats/markup/html_stream.h"

#include "input/formats/markup/markup.h"
#include "input/formats/markup/prose.h"

enum { LOOKAHEAD_BYTES = 2 << 20 }; /* A script or comment that is longer ends there. */

/* Stops at the first block after `bytes_min`, and gives the size that it has read. */
static size_t append_lines(span html, size_t bytes_min, buffer *out)
{
    markup m = {.rest = html, .is_page = true};
    for (markup_token token; markup_next(&m, &token);) {
        if (token.kind == MARKUP_TEXT) {
            prose_append(out, token.text, false);
        } else if (token.traits & ELEMENT_BLOCK) {
            buffer_printf(out, span_is(token.name, "br") ? "\n" : "\n\n");
            if (html.size - m.rest.size >= bytes_min)
                break;
        }
        /* Factiva marks a headline by nothing else. It gets the label that Factiva's other layout has. */
        if (token.kind == MARKUP_OPEN && span_ends(markup_attribute(&token, "class"), "Headline"))
            buffer_printf(out, "\nHD\n");
    }
    return html.size - m.rest.size;
}

void html_append_lines(span html, buffer *out)
{
    append_lines(html, SIZE_MAX, out);
}

static stream_state fill_lines(stream *s)
{
    stream *html = ((html_stream *)s)->html;
    span window = span_before(stream_need(html, LOOKAHEAD_BYTES), LOOKAHEAD_BYTES);
    html->at += append_lines(window, STREAM_BLOCK_BYTES, &s->bytes);
    if (!window.size)
        s->failure = html->failure;
    return window.size ? STREAM_MORE : STREAM_ENDED;
}

html_stream html_stream_of(stream *html)
{
    return (html_stream){{.fill = fill_lines}, html};
}
