#include "learn/sketch/sorted_run.h"

#include "base/hash.h"
#include "base/memory.h"

enum { COUNT_BITS = 5, GAP_BITS = 11, COUNT_FOLLOWS = (1 << COUNT_BITS) - 1, ENTRY_CELLS_MAX = 4 };

void sorted_run_free(sorted_run *r)
{
    free(r->ends);
    free(r->cells);
}

size_t sorted_run_bytes(const sorted_run *r)
{
    return r->row_count * sizeof *r->ends + r->cell_count * sizeof *r->cells;
}

uint32_t sorted_run_entry_tenths(float count)
{
    return count < COUNT_FOLLOWS ? 23 : 63;
}

void sorted_run_append(sorted_run *r, const sparse_row *from, uint64_t seed)
{
    RESERVE(r->ends, r->row_capacity, r->row_count + 1);
    RESERVE(r->cells, r->cell_capacity, r->cell_count + (uint32_t)from->size * ENTRY_CELLS_MAX + 1);
    uint16_t *cell = r->cells + r->cell_count;
    uint32_t last = 0, dither = (uint32_t)seed;
    for (size_t i = 0; i < from->size; i++) {
        dither = dither * 747796405u + 2891336453u;
        uint32_t count = (uint32_t)(MIN(from->counts[i], 4e9f) + (dither >> 8) * 0x1p-24);
        if (count == 0)
            continue;
        uint32_t gap = from->columns[i] - last;
        last = from->columns[i];
        *cell = (uint16_t)(gap >> GAP_BITS << COUNT_BITS);
        cell += gap >> GAP_BITS != 0;
        *cell++ = (uint16_t)(gap << COUNT_BITS | MIN(count, COUNT_FOLLOWS));
        memcpy(cell, &count, sizeof count);
        cell += count >= COUNT_FOLLOWS ? 2 : 0;
    }
    r->ends[r->row_count++] = r->cell_count = (uint32_t)(cell - r->cells);
}

void sorted_run_trim(sorted_run *r)
{
    RESIZE(r->ends, r->row_capacity = r->row_count);
    RESIZE(r->cells, r->cell_capacity = r->cell_count);
}

static uint32_t gap_of(uint16_t cell)
{
    return (uint32_t)(cell >> COUNT_BITS) << (cell & COUNT_FOLLOWS ? 0 : GAP_BITS);
}

void sorted_run_read(const sorted_run *r, uint32_t row_number, float scale, sparse_row *to)
{
    if (row_number >= r->row_count)
        return;
    sparse_row sums = *to; /* A copy that the compiler can keep in registers. */
    const uint16_t *cells = r->cells;
    uint32_t column = 0;
    for (uint32_t i = row_number ? r->ends[row_number - 1] : 0, end = r->ends[row_number]; i < end; i++) {
        uint32_t count = cells[i] & COUNT_FOLLOWS;
        column += gap_of(cells[i]);
        if (count == COUNT_FOLLOWS) {
            memcpy(&count, cells + i + 1, sizeof count);
            i += 2;
        }
        sparse_row_add(&sums, column, (float)count * scale);
    }
    to->touched = sums.touched;
}

void sorted_run_save(const sorted_run *r, sink *s)
{
    put_u64(s, r->epoch);
    put_u32(s, r->row_count);
    put_u32(s, r->cell_count);
    PUT_ARRAY(s, r->ends, r->row_count);
    PUT_ARRAY(s, r->cells, r->cell_count);
}

static bool is_sound(const sorted_run *r, uint32_t column_count)
{
    for (uint32_t n = 0, i = 0; n < r->row_count; n++) {
        if (r->ends[n] > r->cell_count)
            return false;
        uint64_t column = 0;
        for (; i < r->ends[n]; i += (r->cells[i] & COUNT_FOLLOWS) == COUNT_FOLLOWS ? 3 : 1)
            column += gap_of(r->cells[i]);
        if (i != r->ends[n] || column >= column_count)
            return false;
    }
    return true;
}

sorted_run sorted_run_load(uint32_t column_count, source *s)
{
    sorted_run r = {.epoch = get_u64(s)};
    r.row_count = get_count(s, sizeof *r.ends);
    r.cell_count = get_count(s, sizeof *r.cells);
    sorted_run_trim(&r);
    GET_ARRAY(s, r.ends, r.row_count);
    GET_ARRAY(s, r.cells, r.cell_count);
    source_require(s, is_sound(&r, column_count));
    return r;
}
