#include "base/calendar.h"

#include <stdio.h>
#include <time.h>

enum { EPOCH_WEEKDAY = 3 }; /* 1970-01-01 was three days after a Monday. */

static int64_t floor_divide(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

static struct tm split(int64_t time_s)
{
    struct tm parts = {0};
    gmtime_r(&(time_t){time_s}, &parts);
    return parts;
}

time_text time_format(int64_t time_s)
{
    time_text out = {""};
    if (!time_is_possible(time_s))
        return out;
    struct tm parts = split(time_s);
    snprintf(out.text, sizeof out.text, "%04u", (unsigned)(parts.tm_year + 1900) % 10000);
    strftime(out.text + 4, sizeof out.text - 4, "-%m-%dT%H:%M:%SZ", &parts);
    return out;
}

time_text time_format_date(int64_t time_s)
{
    time_text out = time_format(time_s);
    out.text[sizeof "2012-05-10" - 1] = '\0';
    return out;
}

int32_t period_of(period_kind kind, int64_t time_s)
{
    if (time_s == TIME_NONE)
        return PERIOD_NONE;
    if (kind == PERIOD_MONTH) {
        struct tm parts = split(time_s);
        return (parts.tm_year - 70) * 12 + parts.tm_mon;
    }
    int64_t day = floor_divide(time_s, DAY_S);
    return (int32_t)(kind == PERIOD_DAY ? day : floor_divide(day + EPOCH_WEEKDAY, 7));
}

int64_t period_start(period_kind kind, int32_t period)
{
    if (period == PERIOD_NONE)
        return TIME_NONE;
    if (kind == PERIOD_MONTH)
        return timegm(&(struct tm){.tm_year = 70, .tm_mon = period, .tm_mday = 1});
    return DAY_S * (kind == PERIOD_DAY ? period : (int64_t)period * 7 - EPOCH_WEEKDAY);
}
