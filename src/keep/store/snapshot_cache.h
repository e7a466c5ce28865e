/* Lets threads share one mapping of a folder's current snapshot, by reference counting, so that it is
 * verified once and is resident once. Any thread may call it. */
#pragma once

#include "keep/store/snapshot.h"

typedef struct snapshot_cache snapshot_cache;

/* `dir` is borrowed. */
snapshot_cache *snapshot_cache_new(const char *dir);
/* Once every snapshot is given back. NULL is fine. */
void snapshot_cache_free(snapshot_cache *c);

/* As snapshot_open. */
status snapshot_cache_acquire(snapshot_cache *c, snapshot **out, error *err);
/* The last to give a snapshot back closes it. NULL is fine. */
void snapshot_cache_release(snapshot_cache *c, snapshot *s);
