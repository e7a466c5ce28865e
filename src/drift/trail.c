#include "drift/trail.h"

#include "base/hash.h"
#include "base/memory.h"

enum { FRESH_DAYS = 28 }; /* A sighting of this age weighs half. */

float trail_rank(uint32_t story, uint64_t seed)
{
    return hash_unit(hash_pair(seed, story)) + 0x1p-24f;
}

static float aged(float value, int32_t days)
{
    return value * (1 + (float)MAX(days, 0) / FRESH_DAYS);
}

static float spent_by(const trail *t, int32_t today)
{
    float left = t->spent - (float)MAX(today - t->spent_day, 0) * TRAIL_INTAKE_MAX / 7;
    return MAX(left, 0);
}

trail_room trail_room_left(const trail *t, int32_t today)
{
    return (trail_room){(uint32_t)MAX(TRAIL_INTAKE_MAX - spent_by(t, today), 0),
                        t->priority_max > 0 ? aged(t->priority_max, today - t->thinned_day) : 1};
}

static bool is_later(const sighting *a, const sighting *b)
{
    return a->day != b->day ? a->day > b->day : a->story > b->story;
}

/* The array has `count` in order, and room for one more. */
static void insert(sighting *items, uint32_t count, sighting u)
{
    for (; count > 0 && is_later(&items[count - 1], &u); count--)
        items[count] = items[count - 1];
    items[count] = u;
}

static bool is_repeat(trail *t, const sighting *u)
{
    uint16_t print = sighting_print(u), matches = 0;
    for (size_t i = 0; i < TRAIL_PRINTS; i++)
        matches += t->prints[i] == print;
    if (matches == 0)
        t->prints[t->next_print++ % TRAIL_PRINTS] = print;
    return matches > 0;
}

uint32_t trail_add(trail *t, sighting *uses, uint32_t count, uint32_t stories, int32_t today)
{
    for (uint32_t i = 1; i < count; i++)
        insert(uses, i, uses[i]);
    for (uint32_t i = 0; i < count; i++)
        uses[i].ordinal = t->stories + (uint32_t)((uint64_t)stories * (2 * i + 1) / (2 * (uint64_t)count));
    t->stories += stories;
    if (t->count + count > t->capacity) {
        t->capacity = t->count + count + MIN(t->count / 2, TRAIL_INTAKE_MAX);
        RESIZE(t->items, t->capacity);
    }
    uint32_t added = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!is_repeat(t, &uses[i])) {
            insert(t->items, t->count++, uses[i]);
            uses[added++] = uses[i];
        }
    t->spent = spent_by(t, today) + (float)added;
    t->spent_day = today;
    return added;
}

/* The priority of the best that must go for only `depth` to stay. Positive floats sort as their bits do. */
static float first_loser(const float *priorities, uint32_t count, uint32_t depth)
{
    uint32_t bits = 0;
    float bar;
    for (uint32_t bit = 1u << 30; bit; bit >>= 1) {
        memcpy(&bar, &(uint32_t){bits | bit}, sizeof bar);
        uint32_t better = 0;
        for (uint32_t i = 0; i < count; i++)
            better += !(priorities[i] >= bar);
        bits |= better <= depth ? bit : 0;
    }
    memcpy(&bar, &bits, sizeof bar);
    return bar;
}

uint32_t trail_thin(trail *t, uint32_t depth, int32_t today, uint64_t seed)
{
    if (t->count <= depth + depth / 8)
        return 0;
    float priorities[TRAIL_USES_MAX];
    for (uint32_t i = 0; i < t->count; i++)
        priorities[i] = aged(trail_rank(t->items[i].story, seed), today - t->items[i].day);
    t->priority_max = first_loser(priorities, t->count, depth);
    t->thinned_day = today;

    uint32_t kept = 0;
    for (uint32_t i = 0; i < t->count; i++) {
        t->items[kept] = t->items[i];
        kept += priorities[i] < t->priority_max;
    }
    uint32_t surplus = t->count - kept;
    t->count = kept;
    uint32_t needed = kept + kept / 8 + TRAIL_INTAKE_MAX / 2;
    if (t->capacity > needed + TRAIL_INTAKE_MAX + kept / 16) {
        t->capacity = needed;
        RESIZE(t->items, needed);
    }
    return surplus;
}

void trail_renumber(trail *t, const uint32_t *renumbered)
{
    for (uint32_t i = 0; i < t->count; i++)
        sighting_renumber(&t->items[i], renumbered);
    for (uint32_t i = t->count - MIN(t->count, TRAIL_PRINTS); i < t->count; i++)
        t->prints[t->next_print++ % TRAIL_PRINTS] = sighting_print(&t->items[i]);
}

void trail_free(trail *t)
{
    free(t->items);
    *t = (trail){0};
}

uint32_t trail_find_day(const trail *t, int32_t day)
{
    uint32_t place = t->count, step = 1;
    /* The day is most often near the end. */
    for (; step <= place && t->items[place - step].day >= day; step *= 2)
        place -= step;
    while (step /= 2)
        place -= step <= place && t->items[place - step].day >= day ? step : 0;
    return place;
}

void trail_put(sink *s, const trail *t)
{
    put_u32(s, t->count);
    put_u32(s, t->capacity);
    put_f32(s, t->priority_max);
    put_day(s, t->thinned_day);
    put_f32(s, t->spent);
    put_day(s, t->spent_day);
    put_u32(s, t->stories);
    put_u32(s, t->next_print);
    PUT_ARRAY(s, t->prints, TRAIL_PRINTS);
    sightings_put(s, t->items, t->count);
}

trail trail_get(source *s, uint32_t term_count)
{
    trail t = {0};
    t.count = get_count(s, sizeof(sighting));
    t.capacity = get_u32(s);
    t.priority_max = get_f32(s);
    t.thinned_day = get_day(s);
    t.spent = get_f32(s);
    t.spent_day = get_day(s);
    t.stories = get_u32(s);
    t.next_print = get_u32(s);
    GET_ARRAY(s, t.prints, TRAIL_PRINTS);
    if (!source_require(s, t.count <= TRAIL_USES_MAX - TRAIL_INTAKE_MAX && t.capacity >= t.count &&
                               t.capacity <= 2 * TRAIL_USES_MAX && t.spent >= 0))
        return (trail){0};
    t.items = NEW(sighting, t.capacity);
    for (uint32_t i = 0; i < t.count; i++) {
        t.items[i] = sighting_get(s, term_count);
        source_require(s, i == 0 || t.items[i - 1].day <= t.items[i].day);
    }
    return t;
}
