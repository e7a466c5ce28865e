/* Tests on ASCII characters that no locale can change. Any other value fails them all. */
#pragma once

#include <stdbool.h>

static inline bool ascii_is_upper(int c)
{
    return (unsigned)c - 'A' < 26;
}

static inline bool ascii_is_lower(int c)
{
    return (unsigned)c - 'a' < 26;
}

static inline bool ascii_is_letter(int c)
{
    return ascii_is_lower(c | 0x20);
}

static inline bool ascii_is_digit(int c)
{
    return (unsigned)c - '0' < 10;
}

static inline bool ascii_is_alphanumeric(int c)
{
    return ascii_is_letter(c) | ascii_is_digit(c);
}

static inline char ascii_lower(char c)
{
    return (char)(c + (ascii_is_upper(c) << 5));
}
