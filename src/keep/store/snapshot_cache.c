#include "keep/store/snapshot_cache.h"

#include "base/memory.h"

#include <pthread.h>

typedef struct {
    snapshot *snapshot;
    unsigned users;
} mapping;

struct snapshot_cache {
    const char *dir;
    pthread_mutex_t lock;
    mapping *mappings; /* At most one for each user. */
    size_t count, capacity;
};

snapshot_cache *snapshot_cache_new(const char *dir)
{
    snapshot_cache *c = NEW(snapshot_cache, 1);
    c->dir = dir;
    pthread_mutex_init(&c->lock, NULL);
    return c;
}

void snapshot_cache_free(snapshot_cache *c)
{
    if (!c)
        return;
    pthread_mutex_destroy(&c->lock);
    free(c->mappings);
    free(c);
}

static status acquire(snapshot_cache *c, snapshot **out, error *err)
{
    uint64_t current = snapshot_current(c->dir);
    for (size_t i = 0; i < c->count; i++) {
        if (snapshot_get_info(c->mappings[i].snapshot)->number == current) {
            c->mappings[i].users++;
            *out = c->mappings[i].snapshot;
            return OK;
        }
    }
    for (size_t i = 0; i < c->count; i++) /* An idle user may keep an old one for a while. */
        snapshot_release_memory(c->mappings[i].snapshot);
    TRY(snapshot_open(c->dir, out, err));
    RESERVE(c->mappings, c->capacity, c->count + 1);
    c->mappings[c->count++] = (mapping){*out, 1};
    return OK;
}

status snapshot_cache_acquire(snapshot_cache *c, snapshot **out, error *err)
{
    pthread_mutex_lock(&c->lock);
    status st = acquire(c, out, err);
    pthread_mutex_unlock(&c->lock);
    return st;
}

void snapshot_cache_release(snapshot_cache *c, snapshot *s)
{
    pthread_mutex_lock(&c->lock);
    for (size_t i = 0; i < c->count; i++) {
        if (c->mappings[i].snapshot == s && --c->mappings[i].users == 0) {
            snapshot_close(s);
            c->mappings[i] = c->mappings[--c->count];
            break;
        }
    }
    pthread_mutex_unlock(&c->lock);
}
