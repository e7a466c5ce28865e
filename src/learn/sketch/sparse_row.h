/* One row of pair counts, in the making: counts are added to it in any order, and taken out in
 * that of their columns' first additions. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    /* What sparse_row_take gave. Each array has room for every column and one more. */
    uint32_t *columns;
    float *counts;
    size_t size;
    /* The sums so far. Until they are taken, `columns` lists the `touched` ones that are above zero. */
    float *sums;
    size_t touched;
} sparse_row;

sparse_row sparse_row_new(uint32_t column_count);
void sparse_row_free(sparse_row *r);

/* The count is not negative. */
static inline void sparse_row_add(sparse_row *r, uint32_t column, float count)
{
    float before = r->sums[column];
    r->sums[column] = before + count;
    r->columns[r->touched] = column;
    r->touched += (before <= 0) & (count > 0);
}

/* Moves the sums that are above zero to `columns` and `counts`, and starts again from nothing. */
void sparse_row_take(sparse_row *r);
