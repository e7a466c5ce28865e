/* Bytes to UTF-8 with LF line ends, by ICU. The encoding is that of a byte-order mark, else the one named,
 * else the one that XML or HTML declares to libxml2, else UTF-8. Nothing is guessed. Bytes that do not fit it
 * stay invalid, so that only the document that holds them is refused. */
#pragma once

#include "input/formats/streams/stream.h"

#include <unicode/ucnv.h>

typedef struct {
    stream stream;
    stream *raw;
    UConverter *from, *to; /* NULL when the bytes are UTF-8 already. */
    UChar pivot[1024], *pivot_read, *pivot_written;
    bool after_return;
} text_stream;

/* `named` may be empty. Fails for an unknown encoding. Close the stream in either case. */
status text_stream_open(text_stream *text, stream *raw, span named, error *err);
void text_stream_close(text_stream *text);

bool charset_is_known(span name);
/* The charset in a Content-Type value. Empty if there is none. */
span charset_parameter(span content_type);
/* The failure for a `part` of a document that did not decode. */
status fail_encoding(error *err, const char *part);
