#include "base/memory.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE_BYTES = 4096, HUGE_PAGE_BYTES = 2 << 20 };

static void *or_abort(void *memory)
{
    if (!memory) {
        fputs("sensewire: out of memory\n", stderr);
        abort();
    }
    return memory;
}

/* Faulting a large block in by small pages costs more than filling it. The advice covers whole pages, so that
 * the block stays one mapping, which realloc can move without copying. */
static void *on_huge_pages(void *memory)
{
    size_t size = malloc_usable_size(memory), before = (uintptr_t)memory % PAGE_BYTES;
    if (size >= 2 * HUGE_PAGE_BYTES)
        madvise((char *)memory - before, before + size, MADV_HUGEPAGE);
    return memory;
}

void *memory_zeroed(size_t count, size_t item_bytes)
{
    return on_huge_pages(or_abort(calloc(MAX(count, 1), item_bytes)));
}

void *memory_resize(void *items, size_t count, size_t item_bytes)
{
    return on_huge_pages(or_abort(reallocarray(items, MAX(count, 1), item_bytes)));
}

void *memory_for_random_reads(size_t count, size_t item_bytes)
{
    size_t size = MAX(count, 1) * item_bytes, unit = size < HUGE_PAGE_BYTES ? PAGE_BYTES : HUGE_PAGE_BYTES;
    size = (size + unit - 1) / unit * unit;
    void *memory = or_abort(aligned_alloc(unit, size));
    madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}

void *memory_copy(const void *items, size_t count, size_t item_bytes)
{
    void *copy = memory_resize(NULL, count, item_bytes);
    return count ? memcpy(copy, items, count * item_bytes) : copy;
}

char *memory_printf(const char *format, ...)
{
    char *text;
    va_list args;
    va_start(args, format);
    int written = vasprintf(&text, format, args);
    va_end(args);
    return or_abort(written < 0 ? NULL : text);
}
