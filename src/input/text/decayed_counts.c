#include "input/text/decayed_counts.h"

#include "base/memory.h"

#include <math.h>

typedef struct {
    uint32_t tag; /* 0 in an empty entry. */
    uint32_t clock, turn;
    float occurrences;
} entry;

enum { WAYS = 4, ENTRIES = DECAYED_COUNTS_BYTES / sizeof(entry), ENTRY_STORED_BYTES = 20 };
enum {
    TURNS_PER_OCCURRENCE = 4096,
    OCCURRENCES_REWARDED = 16
}; /* How much longer a frequent key may stay. */

struct decayed_counts {
    entry entries[ENTRIES];
    uint32_t turn;
};

decayed_counts *decayed_counts_new(void)
{
    return NEW(decayed_counts, 1);
}

void decayed_counts_free(decayed_counts *t)
{
    free(t);
}

void decayed_counts_next_story(decayed_counts *t)
{
    t->turn++;
}

static size_t bucket_of(uint64_t key)
{
    return key % (ENTRIES / WAYS) * WAYS;
}

static uint32_t tag_of(uint64_t key)
{
    return (uint32_t)(key >> 32) | 1;
}

static float faded(const entry *e, uint32_t clock)
{
    return e->occurrences * exp2f(-(float)(clock - e->clock) / COUNTS_HALF_LIFE_STORIES);
}

void decayed_counts_prefetch(const decayed_counts *t, uint64_t key)
{
    __builtin_prefetch(&t->entries[bucket_of(key)]);
    __builtin_prefetch(&t->entries[bucket_of(key) + WAYS - 1]);
}

float decayed_counts_get(const decayed_counts *t, uint64_t key, uint32_t clock)
{
    const entry *bucket = &t->entries[bucket_of(key)];
    for (int i = 0; i < WAYS; i++)
        if (bucket[i].tag == tag_of(key))
            return faded(&bucket[i], clock);
    return 0;
}

static int64_t worth(const decayed_counts *t, const entry *e)
{
    return (int64_t)MIN(e->occurrences, OCCURRENCES_REWARDED) * TURNS_PER_OCCURRENCE - (t->turn - e->turn);
}

void decayed_counts_add(decayed_counts *t, uint64_t key, uint32_t clock)
{
    entry *bucket = &t->entries[bucket_of(key)], *weakest = bucket;
    for (entry *e = bucket; e < bucket + WAYS; e++) {
        if (e->tag == tag_of(key)) {
            *e = (entry){e->tag, clock, t->turn, faded(e, clock) + (e->turn != t->turn)};
            return;
        }
        weakest = worth(t, e) < worth(t, weakest) ? e : weakest;
    }
    *weakest = (entry){tag_of(key), clock, t->turn, 1};
}

void decayed_counts_save(const decayed_counts *t, sink *s)
{
    uint32_t used = 0;
    for (uint32_t i = 0; i < ENTRIES; i++)
        used += t->entries[i].tag != 0;
    put_u32(s, t->turn);
    put_u32(s, used);
    for (uint32_t i = 0; i < ENTRIES; i++) {
        const entry *e = &t->entries[i];
        if (!e->tag)
            continue;
        uint32_t fields[] = {i, e->tag, e->clock, e->turn};
        PUT_ARRAY(s, fields, COUNT_OF(fields));
        put_f32(s, e->occurrences);
    }
}

void decayed_counts_load(decayed_counts *t, source *s)
{
    t->turn = get_u32(s);
    for (uint32_t used = get_count(s, ENTRY_STORED_BYTES); used > 0; used--) {
        uint32_t fields[4];
        GET_ARRAY(s, fields, COUNT_OF(fields));
        float occurrences = get_f32(s);
        if (source_require(s, fields[0] < ENTRIES && occurrences >= 0 && isfinite(occurrences)))
            t->entries[fields[0]] = (entry){fields[1], fields[2], fields[3], occurrences};
    }
}
