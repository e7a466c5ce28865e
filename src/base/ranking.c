#include "base/ranking.h"

#include <stdlib.h>

static int best_first(const void *left, const void *right)
{
    const ranked *a = left, *b = right;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

void ranked_sort(ranked *items, size_t count)
{
    if (count)
        qsort(items, count, sizeof *items, best_first);
}
