/* A date that has been taken apart, and the times that its parts can stand for. */
#pragma once

#include "input/formats/dates/date.h"
#include "input/formats/dates/date_names.h"

enum { YEAR_MIN = 1800, YEAR_MAX = 2199 }; /* For a date without separators. */

typedef enum { HALF_NONE, HALF_AM, HALF_PM } half_day;

typedef struct {
    uint64_t value;
    size_t digits;
} number;

typedef struct {
    span written, rest;
    const date_context *context;
    number numbers[3];
    size_t number_count;
    date_word month; /* If it was named. */
    int era_offset;
    bool is_day_first, has_clock, has_bare_clock, has_offset;
    half_day half;
    uint64_t hour, minute, second;
    int offset_s;
    span zone;
} date_parts;

/* In any calendar that the context, which may be NULL, allows. */
bool is_usual_year(uint64_t year, const date_context *context);

/* The first gives midnights, and leaves the clock and the zone aside. */
date_readings date_parts_read_day(const date_parts *p);
date_readings date_parts_read(const date_parts *p);

static inline date_readings one_reading(int64_t time_s)
{
    return (date_readings){.day_first_s = time_s, .month_first_s = time_s};
}

static inline date_readings in_doubt(date_doubt doubt)
{
    return (date_readings){TIME_NONE, TIME_NONE, .doubt = doubt};
}
