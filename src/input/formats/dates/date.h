/* Dates as people and programs write them. A time without a zone is UTC. Any thread may call these. */
#pragma once

#include "base/calendar.h"
#include "base/span.h"

typedef enum { DATE_ORDER_UNKNOWN, DATE_DAY_FIRST, DATE_MONTH_FIRST } date_order;

typedef enum {
    CALENDAR_UNKNOWN,
    CALENDAR_GREGORIAN,
    CALENDAR_BUDDHIST,
    CALENDAR_PERSIAN,
    CALENDAR_ISLAMIC,
    CALENDAR_ROC,
} date_calendar;

/* What is known around a document's date, and settles some that have several readings. */
typedef struct {
    int64_t latest_s; /* Anything later is the future. */
    date_calendar calendar;
    span text; /* The document's, for its alphabet. */
} date_context;

/* Why a date was not read, although it could have been. */
typedef enum { DOUBT_NONE, DOUBT_UNIT, DOUBT_CALENDAR, DOUBT_LANGUAGE } date_doubt;

typedef struct {
    /* These differ only for a date such as 03/04/2021. Each is TIME_NONE where that order gives no date. */
    int64_t day_first_s, month_first_s;
    date_doubt doubt;
    bool has_short_year, is_whole; /* A whole date has a day, a month and a year, and no stray number. */
    bool went_back;                /* A century, since its two-digit year would have been in the future. */
} date_readings;

#define DATE_UNREAD ((date_readings){.day_first_s = TIME_NONE, .month_first_s = TIME_NONE})

/* The context is NULL for a date that is no document's: then it is Gregorian, and may be in the future. */
date_readings date_read(span text, const date_context *context);
/* TIME_NONE if the text is no date, or if it has two readings and the order is unknown. */
int64_t date_choose(date_readings readings, date_order order);
/* Whether it is a time of day alone, such as 9:30 PM. */
bool date_is_clock(span text);

static inline bool date_is_read(date_readings readings)
{
    return readings.day_first_s != TIME_NONE || readings.month_first_s != TIME_NONE;
}

static inline int64_t date_parse(span text)
{
    return date_choose(date_read(text, NULL), DATE_ORDER_UNKNOWN);
}
