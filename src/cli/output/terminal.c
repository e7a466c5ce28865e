#include "cli/output/terminal.h"

#include "base/record.h"

#include <stdarg.h>
#include <stdint.h>
#include <unicode/utf8.h>

static bool drives_terminal(UChar32 c)
{
    return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069);
}

static void print_safely(FILE *out, span text, bool as_json)
{
    if (!text.size)
        return;
    const uint8_t *bytes = (const uint8_t *)text.data;
    size_t printed = 0;
    for (size_t i = 0; i < text.size;) {
        size_t start = i;
        UChar32 c;
        U8_NEXT(bytes, i, text.size, c);
        if (!drives_terminal(c))
            continue;
        fwrite(bytes + printed, 1, start - printed, out);
        printed = i;
        if (c < 0)
            fputs("\uFFFD", out);
        else if (as_json)
            fprintf(out, "\\u%04x", (unsigned)c);
        else
            fputc(' ', out);
    }
    fwrite(bytes + printed, 1, text.size - printed, out);
}

void print_text(FILE *out, span text)
{
    print_safely(out, text, false);
}

void print_json(json_object *object)
{
    print_safely(stdout, record_json(object), true);
    putchar('\n');
}

void print_notice(const char *format, ...)
{
    char line[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    flockfile(stderr);
    fputs("sensewire: ", stderr);
    print_text(stderr, span_of(line));
    fputc('\n', stderr);
    funlockfile(stderr);
}
