/* Puts documents in time order, on disk and in bounded memory.
 *
 * Equal times are ordered by a hash of the content, so any arrangement of the same documents comes out the
 * same. An undated document comes after all that was added before it. While each part of the input begins
 * no earlier than those before it end, the parts are kept apart, as if each had been sorted alone. */
#pragma once

#include "base/document.h"

typedef struct sorter sorter;
typedef status sorter_fn(void *context, const document *doc, uint64_t done_bytes, uint64_t total_bytes,
                         error *err);

/* The folder is as for a spool, and is borrowed. */
sorter *sorter_new(size_t memory_bytes, const char *folder);
void sorter_free(sorter *s);

void sorter_begin_part(sorter *s);
status sorter_add(sorter *s, const document *doc, error *err);
/* Gives every document in order, and leaves the sorter empty. */
status sorter_drain(sorter *s, sorter_fn *take, void *context, error *err);

uint64_t sorter_count(const sorter *s);
/* The latest time held, or TIME_NONE. */
int64_t sorter_latest_s(const sorter *s);
