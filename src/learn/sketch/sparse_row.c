#include "learn/sketch/sparse_row.h"

#include "base/memory.h"

enum { STRIDE = 4, SHORT_ROW = 8 };

sparse_row sparse_row_new(uint32_t column_count)
{
    size_t words = column_count / (64 * 64) + 1;
    return (sparse_row){.columns = NEW(uint32_t, column_count + STRIDE),
                        .counts = NEW(float, column_count + STRIDE),
                        .sums = NEW(float, column_count),
                        .bits = NEW(uint64_t, words * 64),
                        .groups = NEW(uint64_t, words),
                        .group_list = NEW(uint32_t, words * 64 + STRIDE),
                        .group_words = words};
}

void sparse_row_free(sparse_row *r)
{
    free(r->columns);
    free(r->counts);
    free(r->sums);
    free(r->bits);
    free(r->groups);
    free(r->group_list);
}

/* Appends the places of the bits in words[at] to a list, and clears them. Most words have only a few, so they
 * go in strides with no branch, and what is written past the last one is not counted. */
static inline uint32_t *list_bits(uint64_t *words, uint32_t at, uint32_t *end)
{
    uint64_t bits = words[at];
    words[at] = 0;
    do {
        for (int i = 0; i < STRIDE; i++) {
            *end = at * 64 + (uint32_t)__builtin_ctzll(bits | (uint64_t)1 << 63);
            end += bits != 0;
            bits &= bits - 1;
        }
    } while (bits);
    return end;
}

static void sort_by_insertion(uint32_t *columns, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint32_t column = columns[i];
        size_t at = i;
        for (; at > 0 && columns[at - 1] > column; at--)
            columns[at] = columns[at - 1];
        columns[at] = column;
    }
}

void sparse_row_sort(sparse_row *r)
{
    if (r->touched <= SHORT_ROW) {
        sort_by_insertion(r->columns, r->touched);
        return;
    }
    uint64_t *bits = r->bits, *groups = r->groups;
    uint32_t *columns = r->columns, *list_end = r->group_list;
    for (const uint32_t *column = columns, *end = columns + r->touched; column < end; column++) {
        bits[*column / 64] |= (uint64_t)1 << *column % 64;
        groups[*column / (64 * 64)] |= (uint64_t)1 << *column / 64 % 64;
    }
    for (uint32_t word = 0; word < r->group_words; word++)
        list_end = list_bits(groups, word, list_end);
    for (const uint32_t *group = r->group_list; group < list_end; group++)
        columns = list_bits(bits, *group, columns);
}

void sparse_row_take(sparse_row *r)
{
    size_t size = 0;
    for (size_t i = 0; i < r->touched; i++) {
        uint32_t column = r->columns[i];
        float sum = r->sums[column];
        r->sums[column] = 0;
        r->columns[size] = column;
        r->counts[size] = sum;
        size += sum > 0;
    }
    r->size = size;
    r->touched = 0;
}
