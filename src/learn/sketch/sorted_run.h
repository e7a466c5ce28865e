/* Rows of whole counts, packed to about two bytes an entry. A run is written once, row by row, and then only
 * read.
 *
 * A cell is 16 bits: the gap from the last column in the top 11, and a count in the low 5. A count of 0 makes
 * the gap 2,048 times as large, and a count of 31 says that the next two cells hold the real one. */
#pragma once

#include "base/codec.h"
#include "learn/sketch/sparse_row.h"

enum { RUN_COLUMNS_MAX = 1 << 22 };

/* Start from {0}, with the epoch set. */
typedef struct {
    uint64_t epoch; /* Its counts are as they stood in this epoch of decay. */
    uint32_t row_count, row_capacity;
    uint32_t *ends; /* For each row, where its cells end. */
    uint32_t cell_count, cell_capacity;
    uint16_t *cells;
} sorted_run;

void sorted_run_free(sorted_run *r);
size_t sorted_run_bytes(const sorted_run *r);
/* What an entry with this count usually takes, in tenths of a byte. */
uint32_t sorted_run_entry_tenths(float count);

/* Appends a sorted row, rounding each count down after adding a random fraction, which keeps its expected
 * value. */
void sorted_run_append(sorted_run *r, const sparse_row *from, uint64_t seed);
/* Gives back spare room, once the last row is in. */
void sorted_run_trim(sorted_run *r);
/* Adds a row's counts, times the scale, to `to`. A row past the last is empty. */
void sorted_run_read(const sorted_run *r, uint32_t row_number, float scale, sparse_row *to);

void sorted_run_save(const sorted_run *r, sink *s);
sorted_run sorted_run_load(uint32_t column_count, source *s);
