/* What the benchmarks' programs share: a clock, arguments and files of raw arrays. A failure ends the
 * program. */
#pragma once

#include "base/memory.h"

#include <stdio.h>
#include <sys/stat.h>
#include <time.h>

static inline double cpu_clock_s(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

_Noreturn static inline void give_up(const char *subject, const char *cause)
{
    fprintf(stderr, "%s: %s\n", subject, cause);
    _Exit(1);
}

static inline unsigned number_argument(const char *text, unsigned low, unsigned high)
{
    char *end;
    unsigned long number = strtoul(text, &end, 10);
    if (end == text || *end || number < low || number > high)
        give_up(text, "not a number in the allowed range");
    return (unsigned)number;
}

/* The whole file, which holds at least one item. Release with free(). */
static inline void *read_items(const char *path, size_t item_bytes, size_t *count)
{
    struct stat info;
    FILE *file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &info) != 0)
        give_up(path, "cannot open it");
    *count = (size_t)info.st_size / item_bytes;
    void *items = memory_zeroed(*count, item_bytes);
    if (*count == 0 || fread(items, item_bytes, *count, file) != *count || fclose(file) != 0)
        give_up(path, "empty or unreadable");
    return items;
}

static inline void write_items(const char *path, const void *items, size_t item_bytes, size_t count)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(items, item_bytes, count, file) != count || fclose(file) != 0)
        give_up(path, "cannot write it");
}
