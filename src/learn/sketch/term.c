#include "learn/sketch/term.h"

#include <string.h>

void renumber_items(const renumbering *change, void *items, size_t item_bytes)
{
    char *bytes = items;
    for (uint32_t term = 0; term < change->old_count; term++)
        if (change->numbers[term] < term)
            memcpy(bytes + change->numbers[term] * item_bytes, bytes + term * item_bytes, item_bytes);
}
