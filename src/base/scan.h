/* Looking through bytes. Case is ASCII case, whatever the locale. */
#pragma once

#include "base/ascii.h"
#include "base/span.h"

#include <stddef.h>

static inline bool is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* These two stop at the end of the span. */
static inline span span_before(span s, size_t at)
{
    return (span){s.data, at < s.size ? at : s.size};
}

static inline span span_after(span s, size_t at)
{
    return at < s.size ? (span){s.data + at, s.size - at} : (span){"", 0};
}

/* The byte at a place, or NUL past the end. */
static inline char span_at(span s, size_t at)
{
    return (char)(at < s.size ? s.data[at] : '\0');
}

/* Each search gives the place of what it finds, or else the span's size. */
static inline size_t span_find_byte(span s, char c)
{
    const char *found = s.size ? memchr(s.data, c, s.size) : NULL;
    return found ? (size_t)(found - s.data) : s.size;
}

size_t span_find(span s, const char *text);
/* Of any case. The text begins with a byte that is no letter. */
size_t span_find_folded(span s, const char *text);

size_t span_count(span s, char c);
span span_skip_blanks(span s);
span span_trim(span s);
/* Takes what comes before the next separator, and the separator, from `rest`. */
span span_split(span *rest, char separator);

/* These compare in any case. */
bool span_starts(span s, const char *prefix);
bool span_ends(span s, const char *suffix);
bool span_is(span s, const char *word);
/* The place of the word among words parted by single spaces, or -1. */
int span_among(span word, const char *words);
