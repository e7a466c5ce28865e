#include "drift/count_min.h"

#include "base/memory.h"

enum { LINE_COUNTERS = COUNT_MIN_LINE, LINE_BYTES = LINE_COUNTERS * sizeof(uint16_t) };

count_min count_min_new(size_t memory_bytes)
{
    count_min c = {.line_count = 1};
    while (2 * c.line_count * LINE_BYTES <= memory_bytes)
        c.line_count *= 2;
    c.counters = memory_for_random_reads(c.line_count, LINE_BYTES);
    memset(c.counters, 0, c.line_count * LINE_BYTES);
    return c;
}

void count_min_free(count_min *c)
{
    free(c->counters);
    *c = (count_min){0};
}

void count_min_halve(count_min *c)
{
    for (size_t i = 0, count = count_min_counters(c); i < count; i++)
        c->counters[i] /= 2;
}

/* Most counters are 0 or small. A line is saved as a mask of those that are not 0, a mask of those over a
 * byte, and then their bytes. Empty lines are left out. */
static void put_line(sink *s, uint32_t number, const uint16_t *line)
{
    uint32_t head[3] = {number, 0, 0};
    uint8_t bytes[sizeof head + LINE_BYTES];
    size_t size = sizeof head;
    for (uint32_t i = 0; i < LINE_COUNTERS; i++) {
        head[1] |= (uint32_t)(line[i] > 0) << i;
        head[2] |= (uint32_t)(line[i] > UINT8_MAX) << i;
        memcpy(bytes + size, &line[i], sizeof *line);
        size += (size_t)(line[i] > 0) + (line[i] > UINT8_MAX);
    }
    memcpy(bytes, head, sizeof head);
    put_bytes(s, bytes, size);
}

void count_min_save(const count_min *c, sink *s)
{
    static const uint16_t empty[LINE_COUNTERS];
    put_u32(s, (uint32_t)c->line_count);
    for (size_t n = 0; n < c->line_count; n++)
        if (memcmp(c->counters + n * LINE_COUNTERS, empty, LINE_BYTES) != 0)
            put_line(s, (uint32_t)n, c->counters + n * LINE_COUNTERS);
    put_u32(s, (uint32_t)c->line_count);
}

static void get_line(source *s, uint16_t *line)
{
    uint32_t used = get_u32(s), wide = get_u32(s) & used;
    uint8_t bytes[LINE_BYTES], *next = bytes;
    get_bytes(s, bytes, (size_t)__builtin_popcount(used) + (size_t)__builtin_popcount(wide));
    for (uint32_t i = 0; i < LINE_COUNTERS; i++) {
        line[i] = used >> i & 1 ? *next++ : 0;
        line[i] |= wide >> i & 1 ? (uint16_t)(*next++ << 8) : 0;
    }
}

void count_min_load(count_min *c, source *s)
{
    uint32_t saved_lines = get_u32(s);
    source_require(s, __builtin_popcount(saved_lines) == 1);
    for (uint32_t n, least = 0; (n = get_u32(s)) < saved_lines && source_require(s, n >= least);
         least = n + 1) {
        uint16_t line[LINE_COUNTERS];
        get_line(s, line);
        for (size_t into = n & (c->line_count - 1); into < c->line_count; into += saved_lines)
            for (size_t i = 0; i < LINE_COUNTERS; i++) {
                uint16_t *counter = &c->counters[into * LINE_COUNTERS + i];
                *counter = MAX(*counter, line[i]);
            }
    }
}
