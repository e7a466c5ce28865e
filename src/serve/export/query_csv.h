/* The answers of queries as tables for a spreadsheet: `--csv`, and NAME.csv over HTTP. */
#pragma once

#include "serve/export/csv.h"

typedef struct {
    const char *query;
    const char *list; /* The list in the answer whose items are the rows, or NULL for the whole answer. */
    const char *const *columns;
    /* For an item that is not a row as it stands. NULL otherwise. */
    void (*write_item)(sink *s, const char *const *columns, json_object *item);
} csv_table;

/* The tables in turn, then NULL. */
const csv_table *csv_table_nth(size_t n);
/* NULL if the query has none. */
const csv_table *csv_table_of(span query_name);

void csv_table_write_item(sink *s, const csv_table *table, json_object *item);
/* The head, and every row. */
void csv_table_write(sink *s, const csv_table *table, json_object *answer);
