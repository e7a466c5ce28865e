#include "base/utf8.h"

#include <stdint.h>
#include <unicode/utf8.h>

bool utf8_is_valid(span bytes)
{
    const uint8_t *data = (const uint8_t *)bytes.data;
    for (size_t at = 0; at < bytes.size;) {
        uint64_t words[2] = {0};
        size_t end = bytes.size - at < sizeof words ? bytes.size : at + sizeof words;
        if (end - at == sizeof words) {
            memcpy(words, data + at, sizeof words);
            at = (words[0] | words[1]) & UINT64_C(0x8080808080808080) ? at : end;
        }
        while (at < end) {
            UChar32 c;
            U8_NEXT(data, at, bytes.size, c);
            if (c < 0)
                return false;
        }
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
