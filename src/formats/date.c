/* A date is taken apart into numbers, a month's name, a clock time and a zone, in whatever order they come.
 * Anything left over makes it unreadable: a date is never read in part. */
#include "formats/date.h"

#include "base/memory.h"
#include "base/scan.h"
#include "formats/date_names.h"

#include <time.h>

enum { DATE_BYTES_MAX = 100, DIGITS_MAX = 19, CENTURY_PIVOT = 69 };
enum { YEAR_MIN = 1800, YEAR_MAX = 2199 }; /* For a date without separators. */

typedef struct {
    uint64_t value;
    size_t digits;
} number;

typedef struct {
    span rest;
    number numbers[3];
    size_t number_count;
    int month; /* If it was named. */
    bool has_clock, has_offset;
    uint64_t hour, minute, second;
    int offset_s;
    span zone;
} date_parts;

static number take_number(span *rest)
{
    number n = {0};
    for (; ascii_is_digit(span_at(*rest, n.digits)); n.digits++)
        n.value = n.value * 10 + (uint64_t)(rest->data[n.digits] - '0');
    *rest = span_after(*rest, n.digits);
    return n;
}

/* Takes one of the marks, if a digit follows it. */
static bool take_mark(span *rest, const char *marks)
{
    bool found = ascii_is_digit(span_at(*rest, 1)) && span_at(*rest, 0) && strchr(marks, span_at(*rest, 0));
    *rest = span_after(*rest, found);
    return found;
}

static int64_t midnight_of(uint64_t year, uint64_t month, uint64_t day)
{
    if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31)
        return TIME_NONE;
    struct tm date = {.tm_year = (int)year - 1900, .tm_mon = (int)month - 1, .tm_mday = (int)day};
    int64_t time_s = timegm(&date);
    return date.tm_mday == (int)day ? time_s : TIME_NONE; /* timegm turns 30 February into March. */
}

static void set_compact_clock(date_parts *p, uint64_t hhmmss)
{
    p->hour = hhmmss / 10000;
    p->minute = hhmmss / 100 % 100;
    p->second = hhmmss % 100;
}

/* 20210304, perhaps with 1530 or 153000 after it. */
static bool take_compact(date_parts *p, number n)
{
    uint64_t scale = n.digits == 8 ? 1 : n.digits == 12 ? 10000 : n.digits == 14 ? 1000000 : 0;
    uint64_t day = scale ? n.value / scale : 0, year = day / 10000;
    if (year < YEAR_MIN || year > YEAR_MAX || midnight_of(year, day / 100 % 100, day % 100) == TIME_NONE)
        return false;
    p->numbers[0] = (number){year, 4};
    p->numbers[1] = (number){day / 100 % 100, 2};
    p->numbers[2] = (number){day % 100, 2};
    p->number_count = 3;
    p->has_clock = scale > 1;
    set_compact_clock(p, n.value % scale * (1000000 / scale));
    return true;
}

static bool take_clock(date_parts *p, number first)
{
    if (p->has_clock || first.digits > 6)
        return false;
    p->has_clock = true;
    if (first.digits == 4 || first.digits == 6) {
        set_compact_clock(p, first.value * (first.digits == 4 ? 100 : 1));
    } else {
        p->hour = first.value;
        if (take_mark(&p->rest, ":.h"))
            p->minute = take_number(&p->rest).value;
        if (take_mark(&p->rest, ":."))
            p->second = take_number(&p->rest).value;
    }
    if (take_mark(&p->rest, ".,"))
        take_number(&p->rest);
    return true;
}

static bool take_digits(date_parts *p)
{
    number n = take_number(&p->rest);
    char next = span_at(p->rest, 0);
    if (next == ':' || next == 'h' || p->number_count + (p->month != 0) >= 3)
        return take_clock(p, n);
    if (n.digits > 4)
        return !p->number_count && !p->has_clock && take_compact(p, n);
    p->numbers[p->number_count++] = n;
    return true;
}

static bool take_offset(date_parts *p)
{
    int sign = span_at(p->rest, 0) == '-' ? -1 : 1;
    p->rest = span_after(p->rest, 1);
    number n = take_number(&p->rest);
    uint64_t hours = n.digits > 2 ? n.value / 100 : n.value, minutes = n.digits > 2 ? n.value % 100 : 0;
    if (take_mark(&p->rest, ":"))
        minutes = take_number(&p->rest).value;
    if (p->has_offset || n.digits > 4 || hours > 14 || minutes > 59)
        return false;
    p->has_offset = true;
    p->offset_s = sign * (int)(hours * 3600 + minutes * 60);
    return true;
}

static bool take_word(date_parts *p)
{
    size_t size = 0;
    for (char c; ascii_is_letter(c = span_at(p->rest, size)) || c & 0x80 || c == '_' ||
                 (c == '/' && ascii_is_letter(span_at(p->rest, size + 1)));)
        size++;
    if (span_starts(p->rest, "a.m") || span_starts(p->rest, "p.m"))
        size = 3;
    span word = span_before(p->rest, size);
    p->rest = span_after(p->rest, size);
    int half = span_among(word, "am pm a.m p.m");
    if (half >= 0 && p->has_clock && p->hour <= 12)
        p->hour = p->hour % 12 + (half % 2 ? 12 : 0);
    if (half >= 0)
        return p->has_clock && (half % 2 || p->hour < 12);
    if (!span_is(word, "z") && is_date_filler(word))
        return true;
    int month = size > 2 ? month_named(word) : 0;
    /* A first "mar" that another month follows was a Tuesday. */
    if (month && (!p->month || p->month == 3))
        p->month = month;
    else if (!p->zone.size)
        p->zone = word;
    else
        return false;
    return true;
}

/* Spaces that do not break, and the signs that follow numbers in Chinese, Japanese and Korean. */
static bool take_wide_separator(date_parts *p)
{
    static const char *const signs[] = {"\u00a0", "\u202f", "\u2009", "–",  "年",
                                        "月",     "日",     "년",     "월", "일"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (span_starts(p->rest, signs[i])) {
            p->rest = span_after(p->rest, strlen(signs[i]));
            return true;
        }
    return false;
}

static bool take_part(date_parts *p)
{
    char c = span_at(p->rest, 0);
    if (ascii_is_digit(c))
        return take_digits(p);
    if (c & 0x80 && take_wide_separator(p))
        return true;
    if (c & 0x80 || ascii_is_letter(c))
        return take_word(p);
    if ((c == '+' || c == '-') && (p->has_clock || (c == '+' && p->number_count == 3)) &&
        ascii_is_digit(span_at(p->rest, 1)) && (c == '+' || p->number_count + (p->month != 0) >= 2))
        return take_offset(p);
    if ((c == '(' || c == '[') && p->has_offset) { /* The zone again, by name. */
        span_split(&p->rest, c == '(' ? ')' : ']');
        return true;
    }
    p->rest = span_after(p->rest, 1);
    return is_blank(c) || (c && strchr(",./-'()[]|@", c));
}

static uint64_t year_of(number n)
{
    if (n.digits == 2)
        return n.value + (n.value < CENTURY_PIVOT ? 2000 : 1900);
    return n.digits == 4 ? n.value : 0;
}

static date_readings one_reading(int64_t time_s)
{
    return (date_readings){time_s, time_s};
}

static date_readings read_day(const date_parts *p)
{
    const number *n = p->numbers;
    uint64_t month = (uint64_t)p->month;
    size_t count = p->number_count;
    if (n[0].digits == 4) {
        if (month)
            return one_reading(count > 2 ? TIME_NONE
                                         : midnight_of(n[0].value, month, count > 1 ? n[1].value : 1));
        return one_reading(midnight_of(n[0].value, count > 1 ? n[1].value : 1, count > 2 ? n[2].value : 1));
    }
    if (count != (month ? 2 : 3))
        return one_reading(TIME_NONE);
    if (month)
        return one_reading(midnight_of(year_of(n[1]), month, n[0].value));
    uint64_t year = year_of(n[2]);
    return (date_readings){midnight_of(year, n[1].value, n[0].value),
                           midnight_of(year, n[0].value, n[1].value)};
}

static int64_t add_clock(const date_parts *p, int64_t midnight_s)
{
    bool end_of_day = p->hour == 24 && !p->minute && !p->second;
    if (midnight_s == TIME_NONE || (p->hour > 23 && !end_of_day) || p->minute > 59 || p->second > 60)
        return TIME_NONE;
    int64_t time_s = midnight_s + (int64_t)(p->hour * 3600 + p->minute * 60 + MIN(p->second, 59));
    int offset_s = p->offset_s;
    if (!p->has_offset && p->zone.size && !zone_offset(p->zone, time_s, &offset_s))
        return TIME_NONE;
    time_s -= offset_s;
    return time_is_possible(time_s) ? time_s : TIME_NONE;
}

/* Seconds, milliseconds, microseconds or nanoseconds since 1970, told apart by their size. */
static int64_t read_epoch(span text)
{
    bool negative = take_mark(&text, "-");
    number n = take_number(&text);
    if (take_mark(&text, ".,"))
        take_number(&text);
    if (text.size || !n.digits || n.digits > DIGITS_MAX)
        return TIME_NONE;
    while (n.value >= (negative ? UINT64_C(10000000000) : UINT64_C(100000000000)))
        n.value /= 1000;
    return negative ? -(int64_t)n.value : (int64_t)n.value;
}

date_readings date_read(span text)
{
    text = span_trim(text);
    if (text.size > DATE_BYTES_MAX)
        return one_reading(TIME_NONE);
    date_parts p = {.rest = text};
    bool understood = true;
    while (understood && p.rest.size)
        understood = take_part(&p);
    date_readings days = understood ? read_day(&p) : one_reading(TIME_NONE);
    date_readings times = {add_clock(&p, days.day_first_s), add_clock(&p, days.month_first_s)};
    /* A bare number is a year, or a day such as 20210304, if it can be. */
    int64_t epoch_s = read_epoch(text), year = text.size == 8 ? epoch_s / 10000 : epoch_s;
    if (epoch_s == TIME_NONE || (year >= YEAR_MIN && year <= YEAR_MAX))
        return times;
    return p.number_count == 3 && times.day_first_s != TIME_NONE ? times : one_reading(epoch_s);
}

int64_t date_choose(date_readings readings, date_order order)
{
    if (order != DATE_ORDER_UNKNOWN)
        return order == DATE_DAY_FIRST ? readings.day_first_s : readings.month_first_s;
    if (readings.day_first_s == TIME_NONE || readings.day_first_s == readings.month_first_s)
        return readings.month_first_s;
    return readings.month_first_s == TIME_NONE ? readings.day_first_s : TIME_NONE;
}
