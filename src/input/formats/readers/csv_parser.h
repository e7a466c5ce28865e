/* Rows of cells as spreadsheets save them, with quotes as in RFC 4180 or none at all. */
#pragma once

#include "input/formats/streams/stream.h"

enum { CSV_COLUMNS_MAX = 16384, CSV_ROW_BYTES_MAX = 32 << 20 };
enum { CSV_NO_SEPARATOR = '\r' }; /* A text stream holds none. */

/* Start from {0}. It keeps its memory when it is filled again. */
typedef struct {
    buffer bytes;
    size_t *ends; /* Of the cells. */
    size_t count, capacity;
    span written;     /* The whole row, until the stream is asked for more. */
    bool stray_quote; /* A quote opened a cell, and did not close it. */
} csv_row;

/* Consumes one row, unless it fails. */
status csv_take_row(stream *in, char separator, csv_row *r, error *err);
/* Without blanks at its ends. Empty past the last. */
span csv_cell(const csv_row *row, size_t column);
bool csv_row_is_empty(const csv_row *row);
void csv_row_free(csv_row *row);

typedef status csv_row_fn(void *context, const csv_row *row, error *err);
/* For a small list that people type or keep in a spreadsheet. Its separator is the tab, semicolon or comma
 * that most lines have first. Rows are valid UTF-8, and have no empty cells at their end. Empty rows, `sep=`
 * and those that begin with '#' are passed over. Stops at the first failure, whose line it gives. */
status csv_read_list(stream *text, csv_row_fn *take, void *context, uint64_t *line, error *err);
