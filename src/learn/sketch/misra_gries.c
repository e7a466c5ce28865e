#include "learn/sketch/misra_gries.h"

#include "base/hash.h"
#include "base/memory.h"

/* A slot holds the top 44 bits of a hash over a 20-bit count. A bucket's slots in use come first. */
enum { WAYS = 8, COUNT_BITS = 20, COUNT_MAX = (1 << COUNT_BITS) - 1 };

struct misra_gries {
    uint64_t *storage, *slots; /* The slots begin at a cache line. */
    size_t bucket_count;
};

misra_gries *misra_gries_new(size_t memory_bytes)
{
    misra_gries *w = NEW(misra_gries, 1);
    w->bucket_count = MAX(memory_bytes / (WAYS * sizeof *w->slots), 1);
    w->storage = NEW(uint64_t, (w->bucket_count + 1) * WAYS);
    w->slots = w->storage + -(uintptr_t)w->storage / sizeof *w->slots % WAYS;
    return w;
}

void misra_gries_free(misra_gries *w)
{
    if (w)
        free(w->storage);
    free(w);
}

static size_t bucket_number(const misra_gries *w, uint64_t hash)
{
    return (hash >> 32) * w->bucket_count >> 32;
}

static uint64_t *bucket_of(const misra_gries *w, uint64_t hash)
{
    return w->slots + bucket_number(w, hash) * WAYS;
}

size_t misra_gries_part(const misra_gries *w, uint64_t hash, size_t part_count)
{
    return bucket_number(w, hash) % 256 * part_count / 256;
}

/* The hash's slot, else the first empty one, else WAYS. */
static size_t find_slot(const uint64_t *bucket, uint64_t hash)
{
    size_t way = 0;
    while (way < WAYS && bucket[way] && (bucket[way] ^ hash) >> COUNT_BITS)
        way++;
    return way;
}

static uint64_t slot_of(uint64_t hash, uint64_t count)
{
    return (hash & ~(uint64_t)COUNT_MAX) | MIN(count, COUNT_MAX);
}

static void empty_slot(uint64_t *bucket, size_t way)
{
    memmove(bucket + way, bucket + way + 1, (WAYS - 1 - way) * sizeof *bucket);
    bucket[WAYS - 1] = 0;
}

void misra_gries_prefetch(const misra_gries *w, uint64_t hash)
{
    __builtin_prefetch(bucket_of(w, hash));
}

uint32_t misra_gries_count(const misra_gries *w, uint64_t hash)
{
    const uint64_t *bucket = bucket_of(w, hash);
    size_t way = find_slot(bucket, hash);
    return way < WAYS ? bucket[way] & COUNT_MAX : 0;
}

void misra_gries_add(misra_gries *w, uint64_t hash, uint32_t count)
{
    uint64_t *bucket = bucket_of(w, hash);
    size_t way = find_slot(bucket, hash);
    if (way < WAYS) {
        bucket[way] = slot_of(hash, (bucket[way] & COUNT_MAX) + count);
        return;
    }
    /* The oldest of the weakest gives way, or pays for staying. */
    size_t weakest = 0;
    for (way = 1; way < WAYS; way++)
        if ((bucket[way] & COUNT_MAX) < (bucket[weakest] & COUNT_MAX))
            weakest = way;
    if ((bucket[weakest] & COUNT_MAX) > count) {
        bucket[weakest] -= count;
    } else {
        empty_slot(bucket, weakest);
        bucket[WAYS - 1] = slot_of(hash, count);
    }
}

void misra_gries_remove(misra_gries *w, uint64_t hash)
{
    uint64_t *bucket = bucket_of(w, hash);
    size_t way = find_slot(bucket, hash);
    if (way < WAYS)
        empty_slot(bucket, way);
}

void misra_gries_decay(misra_gries *w, float factor, uint64_t seed)
{
    rng r = {seed};
    for (uint64_t *bucket = w->slots; bucket < w->slots + w->bucket_count * WAYS; bucket += WAYS) {
        size_t kept = 0;
        for (size_t way = 0; way < WAYS && bucket[way]; way++) {
            uint64_t slot = bucket[way];
            uint32_t count = (uint32_t)((float)(slot & COUNT_MAX) * factor + rng_unit(&r));
            bucket[way] = 0;
            if (count)
                bucket[kept++] = slot_of(slot, count);
        }
    }
}

void misra_gries_save(const misra_gries *w, sink *s)
{
    size_t used = 0;
    for (size_t i = 0; i < w->bucket_count * WAYS; i++)
        used += w->slots[i] != 0;
    put_u32(s, (uint32_t)used);
    for (const uint64_t *bucket = w->slots; bucket < w->slots + w->bucket_count * WAYS; bucket += WAYS) {
        for (used = 0; used < WAYS && bucket[used];)
            used++;
        PUT_ARRAY(s, bucket, used);
    }
}

void misra_gries_load(misra_gries *w, source *s)
{
    for (uint32_t left = get_count(s, sizeof(uint64_t)); left > 0; left--) {
        uint64_t slot = get_u64(s);
        if (source_require(s, slot & COUNT_MAX))
            misra_gries_add(w, slot, slot & COUNT_MAX);
    }
}
