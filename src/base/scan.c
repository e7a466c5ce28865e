#include "base/scan.h"

size_t span_find(span s, const char *text)
{
    const char *found = s.size ? memmem(s.data, s.size, text, strlen(text)) : NULL;
    return found ? (size_t)(found - s.data) : s.size;
}

size_t span_find_folded(span s, const char *text)
{
    size_t at = span_find_byte(s, text[0]);
    while (at < s.size && !span_starts(span_after(s, at), text))
        at += 1 + span_find_byte(span_after(s, at + 1), text[0]);
    return at;
}

size_t span_count(span s, char c)
{
    size_t count = 0;
    for (size_t at; (at = span_find_byte(s, c)) < s.size; s = span_after(s, at + 1))
        count++;
    return count;
}

span span_skip_blanks(span s)
{
    size_t at = 0;
    while (at < s.size && is_blank(s.data[at]))
        at++;
    return span_after(s, at);
}

span span_trim(span s)
{
    s = span_skip_blanks(s);
    while (s.size && is_blank(s.data[s.size - 1]))
        s.size--;
    return s;
}

span span_split(span *rest, char separator)
{
    span first = span_before(*rest, span_find_byte(*rest, separator));
    *rest = span_after(*rest, first.size + 1);
    return first;
}

static bool same_folded(const char *a, const char *b, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (ascii_lower(a[i]) != ascii_lower(b[i]))
            return false;
    return true;
}

bool span_starts(span s, const char *prefix)
{
    size_t size = strlen(prefix);
    return s.size >= size && same_folded(s.data, prefix, size);
}

bool span_ends(span s, const char *suffix)
{
    size_t size = strlen(suffix);
    return s.size >= size && span_starts(span_after(s, s.size - size), suffix);
}

bool span_is(span s, const char *word)
{
    return s.size == strlen(word) && same_folded(s.data, word, s.size);
}

int span_among(span word, const char *words)
{
    for (int place = 0; *words; place++) {
        size_t size = 0;
        while (words[size] && words[size] != ' ')
            size++;
        if (size == word.size && same_folded(word.data, words, size))
            return place;
        words += size + (words[size] != '\0');
    }
    return -1;
}
