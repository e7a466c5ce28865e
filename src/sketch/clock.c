#include "sketch/clock.h"

#include "base/calendar.h"
#include "base/memory.h"

/* A date this little ahead of the middle one is believed at once. */
static const int64_t LEAD_MAX_S = 31 * DAY_S;

stream_clock stream_clock_new(void)
{
    return (stream_clock){.now_s = TIME_NONE};
}

void stream_clock_observe(stream_clock *c, int64_t time_s)
{
    if (time_s == TIME_NONE)
        return;
    c->recent_s[c->seen++ % CLOCK_WITNESSES] = time_s;
    size_t count = MIN(c->seen, CLOCK_WITNESSES);
    int64_t sorted[CLOCK_WITNESSES] = {0};
    for (size_t i = 0; i < count; i++) {
        size_t at = i;
        for (; at > 0 && sorted[at - 1] > c->recent_s[i]; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = c->recent_s[i];
    }
    size_t middle = (count - 1) / 2, latest = middle;
    while (latest + 1 < count && sorted[latest + 1] <= sorted[middle] + LEAD_MAX_S)
        latest++;
    if (c->seen <= CLOCK_WITNESSES || sorted[latest] > c->now_s)
        c->now_s = sorted[latest];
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
