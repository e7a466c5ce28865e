/* Plain text out of a field that may hold HTML. A newline ends a paragraph. */
#pragma once

#include "base/buffer.h"

/* Text with a closing tag, <p>, <br> or <img> is HTML. In other text only references are resolved. The result
 * lies in the text or in `scratch`, and has no blanks at its ends. */
span prose_of(span text, buffer *scratch);

/* Appends text from between tags, with references resolved and each run of blanks as one space. */
void prose_append(buffer *out, span text, bool keep_newlines);
void prose_end_paragraph(buffer *out);
