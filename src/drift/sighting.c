#include "drift/sighting.h"

#include "base/hash.h"
#include "base/memory.h"

uint16_t sighting_print(const sighting *u)
{
    uint64_t sides = (uint64_t)u->neighbours[SIDE_LEFT] << 32 | u->neighbours[SIDE_RIGHT];
    uint64_t nearest = (uint64_t)u->context[0] << 32 | u->context[1];
    return (uint16_t)hash_pair(hash_pair(sides, nearest), (uint64_t)u->context[2] << 32 | u->context[3]);
}

void sighting_renumber(sighting *u, const uint32_t *renumbered)
{
    for (size_t side = 0; side < SIDE_COUNT; side++)
        if (u->neighbours[side] != TERM_NONE)
            u->neighbours[side] = renumbered[u->neighbours[side]];
    size_t kept = 0;
    for (size_t i = 0; i < CONTEXT_SIZE && u->context[i] != TERM_NONE; i++)
        if (renumbered[u->context[i]] != TERM_NONE)
            u->context[kept++] = renumbered[u->context[i]];
    while (kept < CONTEXT_SIZE)
        u->context[kept++] = TERM_NONE;
}

enum { HEAD_FIELDS = 5, FIELDS = HEAD_FIELDS + SIDE_COUNT + CONTEXT_SIZE, BATCH = 128 };

static void pack(const sighting *u, uint32_t *fields)
{
    fields[0] = u->story;
    fields[1] = (uint32_t)u->day;
    fields[2] = u->typed_at | (uint32_t)u->flags << 24;
    fields[3] = u->typed_size | (uint32_t)u->source << 16;
    fields[4] = u->ordinal;
    memcpy(fields + HEAD_FIELDS, u->neighbours, sizeof u->neighbours);
    memcpy(fields + HEAD_FIELDS + SIDE_COUNT, u->context, sizeof u->context);
}

void sightings_put(sink *s, const sighting *items, size_t count)
{
    uint32_t batch[BATCH][FIELDS];
    for (size_t first = 0; first < count; first += BATCH) {
        size_t size = MIN(count - first, BATCH);
        for (size_t i = 0; i < size; i++)
            pack(&items[first + i], batch[i]);
        PUT_ARRAY(s, batch, size);
    }
}

sighting sighting_get(source *s, uint32_t term_count)
{
    uint32_t fields[FIELDS];
    GET_ARRAY(s, fields, COUNT_OF(fields));
    sighting u = {.story = fields[0],
                  .ordinal = fields[4],
                  .day = (int32_t)fields[1],
                  .typed_at = fields[2] & 0xffffff,
                  .flags = fields[2] >> 24,
                  .typed_size = (uint16_t)fields[3],
                  .source = (uint16_t)(fields[3] >> 16)};
    memcpy(u.neighbours, fields + HEAD_FIELDS, sizeof u.neighbours);
    memcpy(u.context, fields + HEAD_FIELDS + SIDE_COUNT, sizeof u.context);
    for (size_t i = HEAD_FIELDS; i < COUNT_OF(fields); i++)
        source_require(s, fields[i] < term_count || fields[i] == TERM_NONE);
    source_require(s, day_is_possible(u.day));
    return u;
}
