#include "learn/sketch/sparse_row.h"

#include "base/memory.h"

sparse_row sparse_row_new(uint32_t column_count)
{
    sparse_row r = {.sums = NEW(float, column_count)};
    RESIZE(r.columns, column_count + 1);
    RESIZE(r.counts, column_count + 1);
    return r;
}

void sparse_row_free(sparse_row *r)
{
    free(r->columns);
    free(r->counts);
    free(r->sums);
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
