#include "keep/archive/use_sample.h"

#include "base/hash.h"
#include "base/memory.h"

#define SPARE (UINT64_C(1) << 63) /* In the key of any use but the one that its story puts up. */

typedef struct {
    uint64_t key;
    drawn_use drawn;
} candidate;

typedef struct {
    uint64_t seed;
    candidate *kept; /* Room for twice the limit, and cut back to the limit when full. */
    size_t count, capacity, limit;
    uint64_t key_max;
    bool *source_seen;
    size_t source_capacity;
    use_totals totals;
} sampler;

int occurrence_compare_dates(const occurrence *a, const occurrence *b)
{
    int64_t a_s = a->story.time_s == TIME_NONE ? INT64_MAX : a->story.time_s;
    int64_t b_s = b->story.time_s == TIME_NONE ? INT64_MAX : b->story.time_s;
    if (a_s != b_s)
        return COMPARE(a_s, b_s);
    return a->story.id != b->story.id ? COMPARE(a->story.id, b->story.id) : COMPARE(a->position, b->position);
}

static int by_key(const void *a, const void *b)
{
    return COMPARE(((const candidate *)a)->key, ((const candidate *)b)->key);
}

static int by_place(const void *left, const void *right)
{
    const occurrence *a = &((const drawn_use *)left)->use, *b = &((const drawn_use *)right)->use;
    return a->story.number != b->story.number ? COMPARE(a->story.number, b->story.number)
                                              : COMPARE(a->position, b->position);
}

static void cut_to_limit(sampler *s)
{
    if (s->count <= s->limit)
        return;
    qsort(s->kept, s->count, sizeof *s->kept, by_key);
    s->count = s->limit;
    s->key_max = s->kept[s->limit - 1].key;
}

static void offer(sampler *s, uint64_t key, drawn_use drawn)
{
    if (key > s->key_max)
        return;
    RESERVE(s->kept, s->capacity, s->count + 1);
    s->kept[s->count++] = (candidate){key, drawn};
    if (s->count / 2 >= s->limit)
        cut_to_limit(s);
}

static void count_story(sampler *s, const occurrence *first, size_t uses)
{
    uint32_t outlet = first->story.source;
    if (outlet >= s->source_capacity) {
        size_t known = s->source_capacity;
        RESERVE(s->source_seen, s->source_capacity, (size_t)outlet + 1);
        memset(s->source_seen + known, 0, s->source_capacity - known);
    }
    s->totals.sources += outlet && !s->source_seen[outlet];
    s->source_seen[outlet] = true;
    if (!s->totals.stories++ || occurrence_compare_dates(first, &s->totals.first) < 0)
        s->totals.first = *first;
    s->totals.uses += uses;
}

static status take_story(void *context, const story_info *story, const uint32_t *positions, size_t count,
                         error *err)
{
    (void)err;
    sampler *s = context;
    count_story(s, &(occurrence){*story, positions[0]}, count);
    uint64_t draw = hash_pair(s->seed, story->id);
    size_t chosen = hash_mix(draw) % count;
    for (size_t i = 0; s->limit && i < count; i++)
        offer(s, i == chosen ? draw & ~SPARE : hash_pair(draw, i) | SPARE,
              (drawn_use){{*story, positions[i]}, .story_uses = (uint32_t)count});
    return OK;
}

static void count_drawn(use_sample *s)
{
    for (size_t first = 0, end = 0; first < s->count; first = end) {
        while (end < s->count && s->items[end].use.story.number == s->items[first].use.story.number)
            end++;
        for (size_t i = first; i < end; i++)
            s->items[i].story_drawn = (uint32_t)(end - first);
    }
}

status use_sample_draw(corpus *c, span term, const story_filter *filter, size_t limit, uint64_t seed,
                       use_sample *out, error *err)
{
    sampler s = {.seed = seed, .limit = limit, .key_max = UINT64_MAX};
    status st = corpus_find(c, term, filter, take_story, &s, err);
    cut_to_limit(&s);
    *out = (use_sample){NEW(drawn_use, s.count), s.count, s.totals};
    for (size_t i = 0; i < s.count; i++)
        out->items[i] = s.kept[i].drawn;
    qsort(out->items, out->count, sizeof *out->items, by_place);
    count_drawn(out);
    free(s.kept);
    free(s.source_seen);
    return st;
}

void use_sample_free(use_sample *s)
{
    free(s->items);
    *s = (use_sample){0};
}
