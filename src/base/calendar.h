/* Times are seconds since 1970, UTC. Nothing here reads the clock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define TIME_NONE INT64_MIN
#define TIME_MIN INT64_C(-62135596800) /* 0001-01-01 */
#define TIME_MAX INT64_C(253402300799) /* The end of 9999. */
#define DAY_S INT64_C(86400)

static inline bool time_is_possible(int64_t time_s)
{
    return time_s >= TIME_MIN && time_s <= TIME_MAX;
}

/* From first_s to last_s, both included. */
typedef struct {
    int64_t first_s, last_s;
} time_range;

typedef struct {
    char text[24];
} time_text;

/* RFC 3339, such as 2012-05-10T16:04:00Z, for a time from TIME_MIN to TIME_MAX. Empty for any other. */
time_text time_format(int64_t time_s);
/* The date alone. */
time_text time_format_date(int64_t time_s);

/* Weeks start on Monday. These numbers are stored. */
typedef enum { PERIOD_DAY = 0, PERIOD_WEEK = 1, PERIOD_MONTH = 2 } period_kind;

/* Consecutive periods have consecutive numbers. TIME_NONE is in PERIOD_NONE, and the reverse. */
#define PERIOD_NONE INT32_MIN
int32_t period_of(period_kind kind, int64_t time_s);
int64_t period_start(period_kind kind, int32_t period);
