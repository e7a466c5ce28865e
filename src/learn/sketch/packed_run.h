/* Rows of whole counts, packed to about three bytes an entry. A run is written once, row by row, and then
 * only read. A row's entries are in no order: sorting them would save a sixth of the memory, and double the
 * time.
 *
 * A cell is 24 bits: a count in the low `count_bits`, under its column. The largest count says that the next
 * four bytes hold the real one. */
#pragma once

#include "base/codec.h"
#include "learn/sketch/sparse_row.h"

enum { RUN_COLUMNS_MAX = 1 << 21, CELL_BYTES = 3, LONG_ENTRY_BYTES = CELL_BYTES + sizeof(uint32_t) };

typedef struct {
    uint64_t epoch; /* Its counts are as they stood in this epoch of decay. */
    uint32_t count_bits;
    uint32_t row_count, row_capacity;
    uint32_t *ends; /* For each row, where its bytes end. */
    uint32_t size, capacity;
    uint8_t *bytes;
} packed_run;

/* It starts with room for so many rows and bytes. */
packed_run packed_run_new(uint64_t epoch, uint32_t column_count, uint32_t rows, size_t bytes);
void packed_run_free(packed_run *r);
size_t packed_run_bytes(const packed_run *r);
size_t packed_run_row_bytes(const packed_run *r, uint32_t row_number);
/* The least count that makes a long entry, in a run with so many columns. */
uint32_t packed_run_long_count(uint32_t column_count);

/* Appends a row, rounding each count down after adding a random fraction, which keeps its expected value. */
void packed_run_append(packed_run *r, const sparse_row *from, uint64_t seed);
/* Gives back spare room, once the last row is in. */
void packed_run_trim(packed_run *r);
/* Asks for the start of a row that will soon be read. */
void packed_run_prefetch(const packed_run *r, uint32_t row_number);
/* Adds a row's counts, times the scale, to `to`. A row past the last is empty. */
void packed_run_read(const packed_run *r, uint32_t row_number, float scale, sparse_row *to);

void packed_run_save(const packed_run *r, sink *s);
packed_run packed_run_load(uint32_t column_count, source *s);
