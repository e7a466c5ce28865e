/* The detector counts time in whole days since 1970, UTC. */
#pragma once

#include "base/calendar.h"
#include "base/codec.h"

static inline int32_t day_of(int64_t time_s)
{
    return period_of(PERIOD_DAY, time_s);
}

static inline int64_t day_start(int32_t day)
{
    return period_start(PERIOD_DAY, day);
}

#define DAY_FIRST ((int32_t)(TIME_MIN / DAY_S))
#define DAY_LAST ((int32_t)(TIME_MAX / DAY_S))

static inline bool day_is_possible(int32_t day)
{
    return day >= DAY_FIRST && day <= DAY_LAST;
}

static inline void put_day(sink *s, int32_t day)
{
    put_u32(s, (uint32_t)day);
}

static inline int32_t get_day(source *s)
{
    int32_t day = (int32_t)get_u32(s);
    return source_require(s, day_is_possible(day)) ? day : 0;
}
