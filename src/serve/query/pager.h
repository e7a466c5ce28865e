/* The long list of an answer, a page at a time: the parameters `offset` and `limit`, and the answer's
 * `offset` and `next`. A page also ends early rather than grow past a few MiB. If the query has a row sink,
 * the rows go there instead, and are limited only if `limit` is given. */
#pragma once

#include "serve/query/session.h"

enum { PAGE_BYTES_MAX = 2 << 20 };

typedef struct {
    query *q;
    uint64_t offset, limit, count;
    size_t bytes;
    json_object *list;
} pager;

pager pager_read(query *q, params *p, uint64_t fallback, uint64_t limit_max);
/* Adds the list to the result. */
void pager_start(pager *page, json_object *result, const char *name);
bool pager_is_full(const pager *page);
/* Takes over the row. The caller skips the first `offset` rows, and stops when the page is full. */
status pager_add(pager *page, json_object *row, error *err);
/* `total` counts the rows of all pages. */
void pager_finish(const pager *page, json_object *result, uint64_t total);
