#include "base/utf8.h"

#include <endian.h>
#include <stdint.h>
#include <unicode/utf8.h>

static size_t skip_ascii(span bytes, size_t at)
{
    const uint64_t high_bits = UINT64_C(0x8080808080808080);
    for (uint64_t words[2]; bytes.size - at >= sizeof words; at += sizeof words) {
        memcpy(words, bytes.data + at, sizeof words);
        if ((words[0] | words[1]) & high_bits) {
            uint64_t first = le64toh(words[0]) & high_bits, second = le64toh(words[1]) & high_bits;
            return at + (size_t)(first ? __builtin_ctzll(first) : 64 + __builtin_ctzll(second)) / 8;
        }
    }
    while (at < bytes.size && !(bytes.data[at] & 0x80))
        at++;
    return at;
}

bool utf8_is_valid(span bytes)
{
    const uint8_t *data = (const uint8_t *)bytes.data;
    for (size_t at = 0; (at = skip_ascii(bytes, at)) < bytes.size;) {
        do {
            UChar32 c;
            U8_NEXT(data, at, bytes.size, c);
            if (c < 0)
                return false;
        } while (at < bytes.size && data[at] >= 0x80);
    }
    return true;
}

size_t utf8_length(span text)
{
    size_t length = 0;
    for (size_t i = 0; i < text.size; i++)
        length += !U8_IS_TRAIL(text.data[i]);
    return length;
}

size_t utf8_offset(span text, size_t code_points)
{
    size_t at = 0;
    while (at < text.size && (U8_IS_TRAIL(text.data[at]) || code_points-- > 0))
        at++;
    return at;
}

span utf8_prefix(span text, size_t bytes_max)
{
    if (text.size <= bytes_max)
        return text;
    while (bytes_max && U8_IS_TRAIL(text.data[bytes_max]))
        bytes_max--;
    return (span){text.data, bytes_max};
}

void utf8_disarm_overrides(char *text, size_t size)
{
    static const char zero_width_space[] = {'\xe2', '\x80', '\x8b'};
    for (size_t at = 0; at < size;) {
        UChar32 c;
        U8_NEXT((const uint8_t *)text, at, size, c);
        if ((c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069))
            memcpy(text + at - sizeof zero_width_space, zero_width_space, sizeof zero_width_space);
    }
}
