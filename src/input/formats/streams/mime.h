/* Headers as mail, HTTP and WARC write them, and MIME's transfer encodings (RFC 2045). */
#pragma once

#include "base/buffer.h"

/* The size of the lines up to the first empty one, with it. Zero if there is none. */
size_t mime_headers_size(span bytes);
/* A header's value, with the lines that continue it. Empty if there is none. Names are in any case. */
span mime_header(span headers, const char *name);
/* A value such as `text/html; charset="utf-8"`: what comes before its parameters, and one of those. */
span mime_type(span value);
span mime_parameter(span value, const char *name);

/* Undoes a Content-Transfer-Encoding, of lines that end in LF. The result lies in `body` or in `scratch`. */
span mime_decode(span body, span transfer_encoding, buffer *scratch);
