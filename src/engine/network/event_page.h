/* One reply's worth of stored events, for a subscriber that follows several words and senses at once. */
#pragma once

#include "base/buffer.h"
#include "keep/store/events.h"

typedef struct {
    uint64_t seq;
    size_t at, size; /* Its JSON, in the page's text. */
} paged_event;

typedef struct {
    paged_event *events; /* In order, each once. */
    size_t count, capacity;
    buffer text;
    uint64_t through; /* The page has every matching event up to this. */
    uint64_t last;    /* Of all that are stored. */
} event_page;

/* Reads the events past `after` that match any of the filters. Free the page in any case. */
status event_page_read(events *store, uint64_t after, const event_filter *filters, size_t filter_count,
                       event_page *out, error *err);
void event_page_free(event_page *p);
