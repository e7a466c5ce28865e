/* Dates as people and programs write them. A time without a zone is UTC. Any thread may call these. */
#pragma once

#include "base/calendar.h"
#include "base/span.h"

typedef enum { DATE_ORDER_UNKNOWN, DATE_DAY_FIRST, DATE_MONTH_FIRST } date_order;

/* The two differ only for a date such as 03/04/2021. Each is TIME_NONE where that order gives no date. */
typedef struct {
    int64_t day_first_s, month_first_s;
} date_readings;

date_readings date_read(span text);
/* TIME_NONE if the text is no date, or if it has two readings and the order is unknown. */
int64_t date_choose(date_readings readings, date_order order);

static inline bool date_is_read(date_readings readings)
{
    return readings.day_first_s != TIME_NONE || readings.month_first_s != TIME_NONE;
}

static inline int64_t date_parse(span text)
{
    return date_choose(date_read(text), DATE_ORDER_UNKNOWN);
}
