/* A date is taken apart into numbers, a month's name, a clock time and a zone, in whatever order they come.
 * Anything left over makes it unreadable: a date is never read in part. */
#include "input/formats/dates/date.h"

#include "base/memory.h"
#include "base/scan.h"
#include "base/utf8.h"
#include "input/formats/dates/date_parts.h"

#include <unicode/uchar.h>
#include <unicode/ustring.h>
#include <unicode/utf8.h>

enum { DATE_BYTES_MAX = 160, DIGITS_MAX = 19, NAME_WORDS_MAX = 3 };
enum { SERIAL_MIN = 10000, SERIAL_MAX = 80000, SERIAL_OF_1970 = 25569 };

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

static void set_compact_clock(date_parts *p, uint64_t hhmmss)
{
    p->hour = hhmmss / 10000;
    p->minute = hhmmss / 100 % 100;
    p->second = hhmmss % 100;
}

static void set_numbers(date_parts *p, number a, number b, number c)
{
    p->numbers[0] = a;
    p->numbers[1] = b;
    p->numbers[2] = c;
    p->number_count = 3;
}

/* 20210304, perhaps with 15, 1530 or 153000 after it. */
static bool take_compact(date_parts *p, number n)
{
    uint64_t scale = n.digits == 8    ? 1
                     : n.digits == 10 ? 100
                     : n.digits == 12 ? 10000
                     : n.digits == 14 ? 1000000
                                      : 0;
    uint64_t date = scale ? n.value / scale : 0, year = date / 10000, month = date / 100 % 100,
             day = date % 100;
    if (!is_usual_year(year, n.digits == 8 ? p->context : NULL) || month < 1 || month > 12 || day < 1 ||
        day > 31)
        return false;
    set_numbers(p, (number){year, 4}, (number){month, 2}, (number){day, 2});
    p->has_clock = scale > 1;
    set_compact_clock(p, n.value % scale * (1000000 / scale));
    return true;
}

/* What follows the hour in 15h30, 15 h 30 and 15 h. */
static bool take_hour_sign(span *rest)
{
    span after = span_skip_blanks(*rest);
    if (span_at(after, 0) != 'h' || ascii_is_letter(span_at(after, 1)) || span_at(after, 1) & 0x80)
        return false;
    *rest = span_skip_blanks(span_after(after, 1));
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
        if (take_hour_sign(&p->rest) || take_mark(&p->rest, ":."))
            p->minute = take_number(&p->rest).value;
        if (take_mark(&p->rest, ":."))
            p->second = take_number(&p->rest).value;
    }
    if (take_mark(&p->rest, ".,"))
        take_number(&p->rest);
    return true;
}

static size_t parts_of_day(const date_parts *p)
{
    return p->number_count + (p->month.month && !p->month.is_weekday);
}

static bool take_digits(date_parts *p)
{
    number n = take_number(&p->rest);
    span after = p->rest;
    bool is_hour = n.digits <= 2 && (span_at(after, 0) == ':' || take_hour_sign(&after));
    bool has_day = parts_of_day(p) >= 3 || (p->month.month && p->number_count == 2 && n.digits != 4);
    p->has_bare_clock |=
        has_day && !is_hour && !(span_at(after, 0) == '.' && ascii_is_digit(span_at(after, 1)));
    if (is_hour || has_day)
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

static size_t word_size(span text)
{
    size_t size = 0;
    for (char c; ascii_is_letter(c = span_at(text, size)) || c & 0x80 || c == '_' ||
                 (c == '/' && ascii_is_letter(span_at(text, size + 1)));)
        size++;
    return size;
}

static bool take_half(date_parts *p)
{
    static const char *const signs[] = {"a.m",  "p.m",  "a. m", "p. m", "am",   "pm",
                                        "上午", "下午", "午前", "午後", "오전", "오후"};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        span after = span_after(p->rest, strlen(signs[i]));
        if (span_starts(p->rest, signs[i]) && !word_size(after) && (p->has_clock || signs[i][0] & 0x80)) {
            p->half = i % 2 ? HALF_PM : HALF_AM;
            p->rest = after;
            return true;
        }
    }
    return false;
}

/* Thai and Arabic write some names in several pieces, so the longest run of them is tried first. */
static date_word take_name(date_parts *p)
{
    size_t ends[NAME_WORDS_MAX] = {word_size(p->rest)}, count = 1;
    for (; count < NAME_WORDS_MAX && p->rest.data[0] & 0x80; count++) {
        span next = span_after(p->rest, ends[count - 1] + 1);
        if (!(span_at(next, 0) & 0x80))
            break;
        ends[count] = ends[count - 1] + 1 + word_size(next);
    }
    while (count--) {
        date_word word =
            date_word_of(span_before(p->rest, ends[count]), p->context ? p->context->text : (span){0});
        if (word.month || word.is_weekday) {
            p->rest = span_after(p->rest, ends[count]);
            return word;
        }
    }
    return (date_word){0};
}

static bool take_word(date_parts *p)
{
    if (take_half(p))
        return true;
    span word = span_before(p->rest, span_starts(p->rest, "พ.ศ") ? strlen("พ.ศ") : word_size(p->rest));
    bool is_zone = !p->zone.size && p->has_clock && zone_offset(word, 0, &(int){0});
    bool is_plain =
        is_zone || is_date_filler(word) || era_offset(word) || span_among(word, "am tháng thang") >= 0;
    date_word name = is_plain ? (date_word){0} : take_name(p);
    if (name.month && (!p->month.month || p->month.is_weekday)) { /* That "mar" was a Tuesday. */
        p->month = name;
        return true;
    }
    if (name.month || name.is_weekday)
        return name.is_weekday;
    p->rest = span_after(p->rest, word.size);
    p->era_offset += era_offset(word);
    p->is_day_first |= span_among(word, "tháng thang") >= 0;
    if (is_plain && !is_zone)
        return true;
    bool is_first = !p->zone.size;
    p->zone = word;
    return is_first;
}

static bool take_part(date_parts *p)
{
    char c = span_at(p->rest, 0);
    if (ascii_is_digit(c))
        return take_digits(p);
    if (c & 0x80 || ascii_is_letter(c))
        return take_word(p);
    if ((c == '+' || c == '-') && (p->has_clock || (c == '+' && p->number_count == 3)) &&
        ascii_is_digit(span_at(p->rest, 1)) && (c == '+' || p->number_count + (p->month.month != 0) >= 2))
        return take_offset(p);
    if ((c == '(' || c == '[') && p->has_offset) { /* The zone again, by name. */
        span_split(&p->rest, c == '(' ? ')' : ']');
        return true;
    }
    p->rest = span_after(p->rest, 1);
    return is_blank(c) || (c && strchr(",./-'()[]|@:", c));
}

/* A sign that only parts the numbers of a date, in ASCII. */
static char plain_form(UChar32 c)
{
    if (u_charDigitValue(c) >= 0)
        return (char)('0' + u_charDigitValue(c));
    if (c <= 0xffff && u_strchr(u"時时点點分시분：", (UChar)c))
        return ':';
    if (c <= 0xffff && u_strchr(u"年月日秒년월일초", (UChar)c))
        return ' ';
    if (u_charType(c) == U_DASH_PUNCTUATION)
        return '-';
    return u_isUWhiteSpace(c) || u_ispunct(c) ? ' ' : '\0';
}

/* Puts digits, spaces and punctuation into ASCII, and drops marks of direction and loose accents. */
static span normalise(span text, char room[DATE_BYTES_MAX])
{
    const uint8_t *bytes = (const uint8_t *)text.data;
    size_t size = 0;
    bool follows_number = false;
    for (size_t at = 0, start = 0; at < text.size; start = at) {
        UChar32 c;
        U8_NEXT_OR_FFFD(bytes, at, text.size, c);
        char plain = (char)(c < 0x80 ? '\0' : plain_form(c));
        if (plain && (follows_number || !u_isalpha(c))) /* The 日 of 星期日 is part of a weekday. */
            room[size++] = plain;
        else if (u_charType(c) != U_FORMAT_CHAR && ublock_getCode(c) != UBLOCK_COMBINING_DIACRITICAL_MARKS)
            size = (size_t)((char *)mempcpy(room + size, bytes + start, at - start) - room);
        follows_number = u_isdigit(c) || (follows_number && u_isUWhiteSpace(c));
    }
    return span_trim((span){room, size});
}

static bool take_parts(date_parts *p)
{
    while (p->rest.size)
        if (!take_part(p))
            return false;
    return true;
}

/* Seconds, milliseconds, microseconds or nanoseconds since 1970, told apart by their size. Near 1970 a finer
 * unit has the size of seconds, but as those it would be far off, and a whole number of thousands of days. */
static date_readings read_epoch(number n, bool negative, const date_context *context)
{
    static const uint64_t year_2200_s = UINT64_C(7258118400);
    uint64_t value = n.value;
    while (value >= (negative ? UINT64_C(10000000000) : UINT64_C(100000000000)))
        value /= 1000;
    bool is_far = context && (negative || (int64_t)value > context->latest_s);
    if (is_far && (value % (DAY_S * 1000) == 0 || (!negative && value >= year_2200_s))) {
        if (value % 1000 && value != n.value)
            return DATE_UNREAD;
        value /= 1000;
    } else if (context && n.digits < 8 && (value % 3600 || !value)) {
        return in_doubt(DOUBT_UNIT);
    }
    return one_reading(negative ? -(int64_t)value : (int64_t)value);
}

/* A bare whole number is a year, a month or a day such as 20210304, if it can be. */
static bool take_bare_number(date_parts *p, number n)
{
    const date_context *context = p->context;
    if (n.digits == 4 || (context && n.digits == 6)) {
        number year = {n.digits == 4 ? n.value : n.value / 100, 4};
        set_numbers(p, year, (number){n.digits == 4 ? 1 : n.value % 100, 2}, (number){0});
        p->number_count = 2;
        return is_usual_year(year.value, context) || (context && year.value >= 1500 && year.value < YEAR_MIN);
    }
    if ((n.digits != 10 || (context && (int64_t)n.value > context->latest_s)) && take_compact(p, n))
        return true;
    /* 14032021, or 3142021 after a spreadsheet has dropped the zero. */
    if (context && (n.digits == 7 || n.digits == 8) && n.value % 10000 / 100 - 19 < 2) {
        set_numbers(p, (number){n.value / 1000000, 2}, (number){n.value / 10000 % 100, 2},
                    (number){n.value % 10000, 4});
        if (date_is_read(date_parts_read_day(p)))
            return true;
    }
    p->number_count = 0;
    return n.digits == 8 && is_usual_year(n.value / 10000, NULL); /* A day that is mistyped. */
}

/* False unless the text is one number. */
static bool read_number(date_parts *p, date_readings *out)
{
    span rest = p->rest;
    bool negative = take_mark(&rest, "-");
    number n = take_number(&rest);
    double fraction = 0, scale = 1;
    for (take_mark(&rest, ".,"); ascii_is_digit(span_at(rest, 0)); rest = span_after(rest, 1))
        fraction += (rest.data[0] - '0') / (scale *= 10);
    if (rest.size || !n.digits || n.digits > DIGITS_MAX || (n.digits == 4 && fraction > 0))
        return false;
    if (!negative && fraction == 0 && take_bare_number(p, n))
        *out = date_parts_read(p);
    else if (p->context && !negative && n.value >= SERIAL_MIN &&
             n.value <= SERIAL_MAX) /* A spreadsheet's days. */
        *out = one_reading(((int64_t)n.value - SERIAL_OF_1970) * DAY_S + (int64_t)(fraction * DAY_S + 0.5));
    else
        *out = read_epoch(n, negative, p->context);
    return true;
}

date_readings date_read(span text, const date_context *context)
{
    char room[DATE_BYTES_MAX];
    if ((text = span_trim(text)).size > sizeof room)
        return DATE_UNREAD;
    date_parts p = {.written = text,
                    .rest = utf8_length(text) < text.size ? normalise(text, room) : text,
                    .context = context};
    date_readings times = DATE_UNREAD;
    if (!read_number(&p, &times) && take_parts(&p))
        times = date_parts_read(&p);
    return times;
}

bool date_is_clock(span text)
{
    date_parts p = {.rest = text};
    return (span_at(text, 1) == ':' || span_at(text, 2) == ':') && text.size <= DATE_BYTES_MAX &&
           take_parts(&p) && p.has_clock && !p.number_count && !p.month.month;
}

int64_t date_choose(date_readings readings, date_order order)
{
    if (order != DATE_ORDER_UNKNOWN)
        return order == DATE_DAY_FIRST ? readings.day_first_s : readings.month_first_s;
    if (readings.day_first_s == TIME_NONE || readings.day_first_s == readings.month_first_s)
        return readings.month_first_s;
    return readings.month_first_s == TIME_NONE ? readings.day_first_s : TIME_NONE;
}
