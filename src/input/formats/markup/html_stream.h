/* All the text of a page, however large, as lines with an empty one between blocks. */
#pragma once

#include "input/formats/streams/stream.h"

typedef struct {
    stream stream;
    stream *html;
} html_stream;

html_stream html_stream_of(stream *html);
/* The same for HTML in memory. Appends to `out`. */
void html_append_lines(span html, buffer *out);
