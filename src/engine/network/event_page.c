#include "engine/network/event_page.h"

#include "base/memory.h"

enum { PAGE_BYTES = 128 << 10 };

typedef struct {
    event_page *page;
    size_t bytes_left; /* Of this filter's share. */
} filling;

static status add_event(void *context, uint64_t seq, span json, error *err)
{
    (void)err;
    filling *f = context;
    event_page *p = f->page;
    if (seq > p->through)
        return ERR_STOPPED;
    RESERVE(p->events, p->capacity, p->count + 1);
    p->events[p->count++] = (paged_event){seq, p->text.size, json.size};
    buffer_append(&p->text, json.data, json.size);
    f->bytes_left -= MIN(json.size, f->bytes_left);
    if (f->bytes_left == 0)
        p->through = seq;
    return OK;
}

static int by_seq(const void *a, const void *b)
{
    uint64_t x = ((const paged_event *)a)->seq, y = ((const paged_event *)b)->seq;
    return (x > y) - (x < y);
}

static void merge(event_page *p)
{
    if (p->count)
        qsort(p->events, p->count, sizeof *p->events, by_seq);
    size_t kept = 0;
    for (size_t i = 0; i < p->count && p->events[i].seq <= p->through; i++)
        if (kept == 0 || p->events[i].seq != p->events[kept - 1].seq)
            p->events[kept++] = p->events[i];
    p->count = kept;
}

status event_page_read(events *store, uint64_t after, const event_filter *filters, size_t filter_count,
                       event_page *out, error *err)
{
    *out = (event_page){0};
    TRY(events_last(store, &out->last, err));
    out->through = MAX(out->last, after);
    for (size_t i = 0; i < filter_count && after < out->last; i++) {
        event_filter filter = filters[i];
        filter.after = after;
        status st = events_read(store, &filter, add_event, &(filling){out, PAGE_BYTES / filter_count}, err);
        TRY(st == ERR_STOPPED ? OK : st);
    }
    merge(out);
    return OK;
}

void event_page_free(event_page *p)
{
    free(p->events);
    buffer_free(&p->text);
}
