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
