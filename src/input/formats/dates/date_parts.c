#include "input/formats/dates/date_parts.h"

#include "base/memory.h"

#include <time.h>

enum { CENTURY_PIVOT = 69, BUDDHIST_OFFSET = -543, ROC_OFFSET = 1911, BUDDHIST_SHORT_YEAR_MIN = 40 };

static int64_t midnight_of(uint64_t year, uint64_t month, uint64_t day)
{
    if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31)
        return TIME_NONE;
    struct tm date = {.tm_year = (int)year - 1900, .tm_mon = (int)month - 1, .tm_mday = (int)day};
    int64_t time_s = timegm(&date);
    return date.tm_mday == (int)day ? time_s : TIME_NONE; /* timegm turns 30 February into March. */
}

static bool is_buddhist_year(uint64_t year)
{
    return year >= 2400 && year < 2700;
}

/* Of the solar or the lunar Hijri calendar. */
static bool is_hijri_year(uint64_t year)
{
    return year >= 1300 && year < 1500;
}

bool is_usual_year(uint64_t year, const date_context *context)
{
    return (year >= YEAR_MIN && year <= YEAR_MAX) ||
           (context && (is_buddhist_year(year) || is_hijri_year(year)));
}

/* CALENDAR_UNKNOWN if the year belongs to another calendar, and nothing shows which. */
static date_calendar calendar_of(const date_parts *p, number year)
{
    if (p->month.calendar)
        return p->month.calendar;
    if (!p->context || p->era_offset || (year.value >= YEAR_MIN && year.value <= YEAR_MAX))
        return CALENDAR_GREGORIAN;
    if (p->context->calendar)
        return p->context->calendar;
    bool may_be_buddhist =
        is_buddhist_year(year.value) || (year.digits == 2 && year.value >= BUDDHIST_SHORT_YEAR_MIN);
    if (may_be_buddhist && (is_in_alphabet(p->context->text, "th") || is_in_alphabet(p->written, "th")))
        return CALENDAR_BUDDHIST;
    if (is_hijri_year(year.value) && is_in_alphabet(p->context->text, "fa"))
        return CALENDAR_PERSIAN;
    return is_buddhist_year(year.value) || is_hijri_year(year.value) || year.digits == 3 ? CALENDAR_UNKNOWN
                                                                                         : CALENDAR_GREGORIAN;
}

static int64_t day_in(date_calendar calendar, number year, uint64_t month, uint64_t day)
{
    bool is_short = year.digits == 2;
    if (calendar == CALENDAR_ROC)
        return midnight_of(year.value + ROC_OFFSET, month, day);
    if (year.digits != 4 && !is_short)
        return TIME_NONE;
    if (calendar == CALENDAR_BUDDHIST)
        return midnight_of(year.value + (is_short ? 2500 : 0) + (uint64_t)BUDDHIST_OFFSET, month, day);
    if (calendar == CALENDAR_GREGORIAN)
        return midnight_of(year.value + (!is_short                    ? 0
                                         : year.value < CENTURY_PIVOT ? 2000
                                                                      : 1900),
                           month, day);
    return is_hijri_year(year.value) ? calendar_midnight(calendar, (int)year.value, (int)month, (int)day)
                                     : TIME_NONE;
}

/* `a` and `b` are the day and the month, or if `may_swap` also the month and the day. */
static date_readings read_day_of(const date_parts *p, number year, uint64_t a, uint64_t b, bool may_swap)
{
    if (p->era_offset)
        year = (number){year.value + (uint64_t)p->era_offset, 4};
    date_calendar calendar = calendar_of(p, year);
    if (!calendar)
        return in_doubt(DOUBT_CALENDAR);
    date_readings days = one_reading(day_in(calendar, year, b, a));
    if (may_swap)
        days.month_first_s = day_in(calendar, year, a, b);
    int64_t earliest_s = days.day_first_s == TIME_NONE || days.month_first_s == TIME_NONE
                             ? MAX(days.day_first_s, days.month_first_s)
                             : MIN(days.day_first_s, days.month_first_s);
    if (year.digits == 2 && calendar == CALENDAR_GREGORIAN && p->context &&
        earliest_s > p->context->latest_s) {
        days = read_day_of(p, (number){1900 + year.value, 4}, a, b, may_swap);
        days.went_back = true;
    }
    days.has_short_year = year.digits == 2;
    return days;
}

date_readings date_parts_read_day(const date_parts *p)
{
    const number *n = p->numbers;
    size_t count = p->number_count;
    uint64_t month = count == 3 && p->month.is_weekday ? 0 : (uint64_t)p->month.month;
    if (month && p->month.is_disputed)
        return in_doubt(DOUBT_LANGUAGE);
    if (!count || count + (month != 0) > 3)
        return DATE_UNREAD;
    bool is_roc = p->context && p->context->calendar == CALENDAR_ROC && n[2].digits <= 2;
    date_readings days = DATE_UNREAD;
    if (n[0].digits == 4 || (count == 3 && (n[0].digits == 3 || p->era_offset || is_roc))) {
        const number *day = month ? &n[1] : &n[2];
        days = read_day_of(p, n[0], day->digits ? day->value : 1,
                           month       ? month
                           : count > 1 ? n[1].value
                                       : 1,
                           false);
    } else if (count + (month != 0) == 3) {
        days =
            read_day_of(p, n[count - 1], n[0].value, month ? month : n[1].value, !month && !p->is_day_first);
    }
    days.is_whole = count + (month != 0) == 3 && (!p->has_bare_clock || p->half);
    return days;
}

static int64_t add_clock(const date_parts *p, int64_t midnight_s)
{
    uint64_t hour = p->half && p->hour <= 12 ? p->hour % 12 + (p->half == HALF_PM ? 12 : 0) : p->hour;
    bool end_of_day = hour == 24 && !p->minute && !p->second;
    if (midnight_s == TIME_NONE || (hour > (p->half == HALF_AM ? 11 : 23) && !end_of_day) || p->minute > 59 ||
        p->second > 60)
        return TIME_NONE;
    int64_t time_s = midnight_s + (int64_t)(hour * 3600 + p->minute * 60 + MIN(p->second, 59));
    int offset_s = p->offset_s;
    if (!p->has_offset && p->zone.size && !zone_offset(p->zone, time_s, &offset_s))
        return TIME_NONE;
    time_s -= offset_s;
    return time_is_possible(time_s) ? time_s : TIME_NONE;
}

date_readings date_parts_read(const date_parts *p)
{
    date_readings times = date_parts_read_day(p);
    times.day_first_s = add_clock(p, times.day_first_s);
    times.month_first_s = add_clock(p, times.month_first_s);
    return times;
}
