#include "meaning/drift/count_min.h"

#include "base/memory.h"

enum { LINE_COUNTERS = COUNT_MIN_LINE, LINE_BYTES = LINE_COUNTERS * sizeof(uint16_t) };

#define BYTES_MAX (1024 * MIB)

count_min count_min_new(size_t memory_bytes)
{
    count_min c = {.line_count = 1};
    while (2 * c.line_count * LINE_BYTES <= MIN(memory_bytes, BYTES_MAX))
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

/* Nearly all counters fit a byte. Each line that is not empty is saved as its number, with WIDE set if it
 * needs more; its low bytes; and then, if it is wide, its high bytes. */
#define WIDE 0x80000000U

void count_min_save(const count_min *c, sink *s)
{
    uint8_t batch[1 << 14];
    size_t size = 0;
    put_u32(s, (uint32_t)c->line_count);
    for (size_t n = 0; n < c->line_count; n++) {
        const uint16_t *line = c->counters + n * LINE_COUNTERS;
        uint8_t *bytes = batch + size + sizeof(uint32_t);
        uint16_t all = 0;
        for (size_t i = 0; i < LINE_COUNTERS; i++) {
            all |= line[i];
            bytes[i] = (uint8_t)line[i];
            bytes[LINE_COUNTERS + i] = (uint8_t)(line[i] >> 8);
        }
        uint32_t head = (uint32_t)n | (all > UINT8_MAX ? WIDE : 0);
        memcpy(batch + size, &head, sizeof head);
        size += all == 0 ? 0 : sizeof head + (head & WIDE ? LINE_BYTES : LINE_COUNTERS);
        if (size + sizeof head + LINE_BYTES > sizeof batch || n + 1 == c->line_count) {
            put_bytes(s, batch, size);
            size = 0;
        }
    }
    put_u32(s, (uint32_t)c->line_count);
}

void count_min_load(count_min *c, source *s)
{
    uint32_t saved_lines = get_u32(s), least = 0;
    source_require(s, __builtin_popcount(saved_lines) == 1);
    for (uint32_t head = get_u32(s); head != saved_lines; head = get_u32(s)) {
        uint32_t n = head & ~WIDE;
        if (!source_require(s, n >= least && n < saved_lines))
            return;
        least = n + 1;
        uint8_t bytes[LINE_BYTES] = {0};
        get_bytes(s, bytes, head & WIDE ? LINE_BYTES : LINE_COUNTERS);
        for (size_t into = n & (c->line_count - 1); into < c->line_count; into += saved_lines)
            for (size_t i = 0; i < LINE_COUNTERS; i++) {
                uint16_t *counter = &c->counters[into * LINE_COUNTERS + i];
                *counter = MAX(*counter, (uint16_t)(bytes[i] | bytes[LINE_COUNTERS + i] << 8));
            }
    }
}
