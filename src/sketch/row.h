/* One row of pair counts, in the making: counts are added to it in any order, and taken out by column. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    /* What row_take gave, in rising order of column. Each array has room for every column and one more. */
    uint32_t *columns;
    float *counts;
    size_t size;
    /* The sums so far, a bit for each that is not zero, and a byte for each word of bits that is not. */
    float *sums;
    uint64_t *bits;
    uint8_t *groups;
    size_t group_count;
} row;

row row_new(uint32_t column_count);
void row_free(row *r);

static inline void row_add(row *r, uint32_t column, float count)
{
    r->sums[column] += count;
    r->bits[column / 64] |= (uint64_t)1 << column % 64;
    r->groups[column / 64] = 1;
}

/* Moves the sums that are above zero to `columns` and `counts`, and starts again from nothing. */
void row_take(row *r);
