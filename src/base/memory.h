/* Allocation. Sizes that come from outside are checked against a limit first, so running out of memory is
 * not an input error: the process aborts, and the journal makes that as safe as any other crash.
 * Release with free(). */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
#define CLAMP(value, low, high) MIN(MAX(value, low), high)
/* -1, 0 or 1, as qsort wants. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define MIB ((size_t)1 << 20)

#define NEVER_NULL __attribute__((returns_nonnull, warn_unused_result))
NEVER_NULL void *memory_zeroed(size_t count, size_t item_bytes);
/* Like realloc: new items are not initialised. */
NEVER_NULL void *memory_resize(void *items, size_t count, size_t item_bytes);
/* Not initialised, aligned to cache lines, and on huge pages where the system has them. */
NEVER_NULL void *memory_for_random_reads(size_t count, size_t item_bytes);
NEVER_NULL void *memory_copy(const void *items, size_t count, size_t item_bytes);
NEVER_NULL __attribute__((format(printf, 1, 2))) char *memory_printf(const char *format, ...);

#define NEW(type, count) ((type *)memory_zeroed((count), sizeof(type)))
#define UNSET(type, count) ((type *)memory_resize(NULL, (count), sizeof(type)))
#define RESIZE(items, count) ((items) = memory_resize((items), (count), sizeof *(items)))
#define COPY(items, count) memory_copy((items), (count), sizeof *(items))

/* Makes room for `wanted` items in a growing array, updating `items` and `capacity`. */
#define RESERVE(items, capacity, wanted)              \
    do {                                              \
        if ((wanted) > (capacity)) {                  \
            (capacity) = (wanted) + (wanted) / 2 + 8; \
            RESIZE(items, capacity);                  \
        }                                             \
    } while (0)
