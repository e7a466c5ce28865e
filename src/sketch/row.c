#include "sketch/row.h"

#include "base/memory.h"

#include <string.h>

row row_new(uint32_t column_count)
{
    size_t groups = (column_count / 512 + 1) * 8; /* Whole words of eight groups. */
    return (row){.columns = NEW(uint32_t, column_count + 1),
                 .counts = NEW(float, column_count + 1),
                 .sums = NEW(float, groups * 64),
                 .bits = NEW(uint64_t, groups),
                 .groups = NEW(uint8_t, groups),
                 .group_count = groups};
}

void row_free(row *r)
{
    free(r->columns);
    free(r->counts);
    free(r->sums);
    free(r->bits);
    free(r->groups);
}

void row_take(row *r)
{
    size_t size = 0;
    for (size_t first = 0; first < r->group_count; first += 8) {
        uint64_t groups;
        memcpy(&groups, r->groups + first, sizeof groups);
        if (groups)
            memset(r->groups + first, 0, sizeof groups);
        for (; groups; groups &= groups - 1) {
            size_t group = first + (size_t)__builtin_ctzll(groups) / 8;
            for (uint64_t bits = r->bits[group]; bits; bits &= bits - 1) {
                size_t column = group * 64 + (size_t)__builtin_ctzll(bits);
                float sum = r->sums[column];
                r->sums[column] = 0;
                r->columns[size] = (uint32_t)column;
                r->counts[size] = sum;
                size += sum > 0;
            }
            r->bits[group] = 0;
        }
    }
    r->size = size;
}
