#include "serve/query/pager.h"

#include "base/record.h"

pager pager_read(query *q, params *p, uint64_t fallback, uint64_t limit_max)
{
    pager page = {q, .offset = (uint64_t)params_integer(p, "offset", 0, 0, INT64_MAX)};
    page.limit =
        (uint64_t)(q->take_row ? params_integer(p, "limit", INT64_MAX, 1, INT64_MAX)
                               : params_integer(p, "limit", (int64_t)fallback, 1, (int64_t)limit_max));
    return page;
}

void pager_start(pager *page, json_object *result, const char *name)
{
    page->list = record_add_list(result, name);
}

bool pager_is_full(const pager *page)
{
    return page->count >= page->limit || page->bytes >= PAGE_BYTES_MAX;
}

status pager_add(pager *page, json_object *row, error *err)
{
    page->count++;
    if (!page->q->take_row) {
        page->bytes += record_json(row).size;
        json_object_array_add(page->list, row);
        return OK;
    }
    status st = page->q->take_row(page->q->row_context, row, err);
    json_object_put(row);
    return st;
}

void pager_finish(const pager *page, json_object *result, uint64_t total)
{
    uint64_t next = page->offset + page->count;
    record_set_integer(result, "offset", (int64_t)page->offset);
    json_object_object_add(result, "next", next < total ? json_object_new_uint64(next) : NULL);
}
