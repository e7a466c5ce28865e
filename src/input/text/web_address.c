#include "input/text/web_address.h"

#include "base/scan.h"
#include "input/text/segmenter.h"

#include <unicode/uchar.h>

/* The bit.ly of bit.ly/2x, but not the Node.js of Node.js/React, nor the 1.5m of 1.5m/s. */
static bool is_host_name(span word)
{
    size_t last_label = 0;
    for (size_t i = 0; i < word.size; i++) {
        if (word.data[i] == '.')
            last_label = i + 1;
        else if (!ascii_is_lower(word.data[i]) && !ascii_is_digit(word.data[i]))
            return false;
    }
    return last_label && word.size - last_label >= 2 && ascii_is_lower(word.data[last_label]);
}

/* Scripts that use no spaces put none after an address either. */
static bool may_be_in_address(UChar32 c)
{
    if (c < 0x80)
        return c > ' ' && c != '"' && c != '<' && c != '>';
    return u_isalpha(c) && u_getIntPropertyValue(c, UCHAR_LINE_BREAK) == U_LB_ALPHABETIC;
}

uint32_t web_address_end(span text, uint32_t start, uint32_t end)
{
    span word = {text.data + start, end - start};
    char next = span_at(text, end);
    bool is_scheme = next == ':' && span_starts(span_after(text, end), "://") &&
                     ascii_is_alphanumeric(span_at(text, end + 3));
    if (!is_scheme && !(next == '/' && is_host_name(word)) &&
        !(span_at(word, 3) == '.' && span_starts(word, "www.")))
        return 0;
    for (uint32_t at = end; at < text.size && may_be_in_address(character_next(text, &at));)
        end = at;
    return end;
}
