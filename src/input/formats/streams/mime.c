#include "input/formats/streams/mime.h"

#include "base/scan.h"

#include <stdint.h>

size_t mime_headers_size(span bytes)
{
    for (span rest = bytes; span_find_byte(rest, '\n') < rest.size;)
        if (!span_trim(span_split(&rest, '\n')).size)
            return bytes.size - rest.size;
    return 0;
}

span mime_header(span headers, const char *name)
{
    while (headers.size) {
        span header = headers;
        do
            span_split(&headers, '\n');
        while (span_starts(headers, " ") || span_starts(headers, "\t"));
        header.size -= headers.size;
        if (span_is(span_split(&header, ':'), name))
            return span_trim(header);
    }
    return (span){0};
}

span mime_type(span value)
{
    return span_trim(span_split(&value, ';'));
}

span mime_parameter(span value, const char *name)
{
    while (value.size) {
        span parameter = span_split(&value, ';');
        if (!span_is(span_trim(span_split(&parameter, '=')), name))
            continue;
        parameter = span_trim(parameter);
        char quote = span_at(parameter, 0);
        if (quote != '"' && quote != '\'')
            return span_split(&parameter, ','); /* Servers repeat the header, and proxies join the copies. */
        parameter = span_after(parameter, 1);
        return span_split(&parameter, quote);
    }
    return (span){0};
}

static size_t hex_digit(char c)
{
    return span_find_byte(span_of("0123456789abcdef"), ascii_lower(c));
}

static void decode_quoted_printable(span body, buffer *out)
{
    for (size_t at = 0; at < body.size; at++) {
        char c = body.data[at];
        span after = span_after(body, at + 1);
        size_t padding = 0; /* Mail may add it at the end of a line (RFC 2045, 6.7). */
        while (c == '=' && (span_at(after, padding) == ' ' || span_at(after, padding) == '\t'))
            padding++;
        if (c == '=' && span_at(after, padding) == '\n') {
            at += padding + 1;
            continue;
        }
        if (c == '=' && hex_digit(span_at(after, 0)) < 16 && hex_digit(span_at(after, 1)) < 16) {
            c = (char)(hex_digit(after.data[0]) * 16 + hex_digit(after.data[1]));
            at += 2;
        }
        *buffer_extend(out, 1) = c;
    }
}

static void decode_base64(span body, buffer *out)
{
    span alphabet = span_of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");
    uint32_t bits = 0, bit_count = 0;
    for (size_t at = 0; at < body.size; at++) {
        size_t digit = span_find_byte(alphabet, body.data[at]);
        if (digit == alphabet.size)
            continue;
        bits = bits << 6 | (uint32_t)digit;
        if ((bit_count += 6) >= 8)
            *buffer_extend(out, 1) = (char)(bits >> (bit_count -= 8));
    }
}

span mime_decode(span body, span transfer_encoding, buffer *scratch)
{
    if (span_is(transfer_encoding, "quoted-printable"))
        decode_quoted_printable(body, scratch);
    else if (span_is(transfer_encoding, "base64"))
        decode_base64(body, scratch);
    else
        return body;
    return buffer_span(scratch);
}
