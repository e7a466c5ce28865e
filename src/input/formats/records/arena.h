/* Copies of text that stay where they are until all are released together. Start from {0}. */
#pragma once

#include "base/span.h"

typedef struct {
    char **copies;
    size_t count, capacity;
} arena;

span arena_copy(arena *a, span text);
/* The arena can be used again. */
void arena_clear(arena *a);
