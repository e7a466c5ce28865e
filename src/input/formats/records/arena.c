#include "input/formats/records/arena.h"

#include "base/memory.h"

span arena_copy(arena *a, span text)
{
    if (!text.size)
        return (span){0};
    RESERVE(a->copies, a->capacity, a->count + 1);
    a->copies[a->count] = COPY(text.data, text.size);
    return (span){a->copies[a->count++], text.size};
}

void arena_clear(arena *a)
{
    for (size_t i = 0; i < a->count; i++)
        free(a->copies[i]);
    free(a->copies);
    *a = (arena){0};
}
