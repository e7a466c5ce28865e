#include "drift/wishes.h"

#include "base/memory.h"

static size_t place_of(hash_set set, uint64_t hash)
{
    size_t low = 0, high = set.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (set.hashes[middle] < hash)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void hash_set_add(hash_set *set, uint64_t hash)
{
    size_t place = place_of(*set, hash);
    RESIZE(set->hashes, set->count + 1);
    memmove(set->hashes + place + 1, set->hashes + place, (set->count++ - place) * sizeof hash);
    set->hashes[place] = hash;
}

bool hash_set_has(hash_set set, uint64_t hash)
{
    size_t place = place_of(set, hash);
    return place < set.count && set.hashes[place] == hash;
}

void wishes_free(wishes *w)
{
    free(w->watched.hashes);
    free(w->muted_words.hashes);
    free(w->muted_sources.hashes);
    *w = (wishes){0};
}

static void put_set(sink *s, hash_set set)
{
    put_u32(s, (uint32_t)set.count);
    for (size_t i = 0; i < set.count; i++)
        put_u64(s, set.hashes[i]);
}

static hash_set get_set(source *s)
{
    hash_set set = {.count = get_count(s, sizeof(uint64_t))};
    set.hashes = NEW(uint64_t, set.count);
    GET_ARRAY(s, set.hashes, set.count);
    return set;
}

void wishes_put(sink *s, const wishes *w)
{
    put_u32(s, w->alerts_per_month);
    put_set(s, w->watched);
    put_set(s, w->muted_words);
    put_set(s, w->muted_sources);
}

wishes wishes_get(source *s)
{
    wishes w = {.alerts_per_month = get_u32(s)};
    w.watched = get_set(s);
    w.muted_words = get_set(s);
    w.muted_sources = get_set(s);
    return w;
}
