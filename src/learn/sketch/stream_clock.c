#include "learn/sketch/stream_clock.h"

#include "base/calendar.h"
#include "base/memory.h"

/* A date is believed if it is no further ahead of the median than this, plus a few times the distance from
 * the lower quartile to the median. So a thin stream may take longer steps. */
#define LEAD_S (8 * DAY_S)
enum { LEAD_QUARTILES = 3 };

stream_clock stream_clock_new(void)
{
    return (stream_clock){.now_s = TIME_NONE};
}

void stream_clock_observe(stream_clock *c, int64_t time_s)
{
    if (time_s == TIME_NONE)
        return;
    c->recent_s[c->seen++ % CLOCK_WITNESSES] = time_s;
    if (time_s <= c->now_s)
        return;
    size_t count = MIN(c->seen, CLOCK_WITNESSES);
    int64_t sorted[CLOCK_WITNESSES] = {0};
    for (size_t i = 0; i < count; i++) {
        int64_t next_s = c->recent_s[(c->seen - count + i) % CLOCK_WITNESSES];
        size_t at = i;
        for (; at > 0 && sorted[at - 1] > next_s; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = next_s;
    }
    size_t latest = (count - 1) / 2;
    int64_t limit_s = sorted[latest] + LEAD_S + LEAD_QUARTILES * (sorted[latest] - sorted[count / 4]);
    while (latest + 1 < count && sorted[latest + 1] <= limit_s)
        latest++;
    c->now_s = MAX(c->now_s, sorted[latest]);
}

void stream_clock_save(const stream_clock *c, sink *s)
{
    put_i64(s, c->now_s);
    put_u64(s, c->seen);
    PUT_ARRAY(s, c->recent_s, CLOCK_WITNESSES);
}

stream_clock stream_clock_load(source *s)
{
    stream_clock c = {.now_s = get_i64(s)};
    c.seen = get_u64(s);
    GET_ARRAY(s, c.recent_s, CLOCK_WITNESSES);
    source_require(s, c.now_s == TIME_NONE || time_is_possible(c.now_s));
    for (size_t i = 0; i < CLOCK_WITNESSES; i++)
        source_require(s, time_is_possible(c.recent_s[i]));
    return c;
}
