#include "serve/query/params.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "base/utf8.h"
#include "input/formats/dates/date.h"

#include <assert.h>
#include <errno.h>
#include <math.h>

enum { SHORT_BYTES_MAX = 64, EPOCH_MIN_S = 100000000 };

static json_object *ask(params *p, const char *name)
{
    assert(p->asked_count < PARAMS_MAX);
    p->asked[p->asked_count++] = name;
    return json_object_object_get(p->given, name);
}

static span text_of(params *p, const char *name, json_object *value, size_t bytes_max)
{
    if (!value || p->fault.code)
        return span_of("");
    span text = record_value_text(value);
    if (json_object_is_type(value, json_type_array) || json_object_is_type(value, json_type_object))
        error_set(&p->fault, ERR_USAGE, "\"%s\" takes one value, not a list or an object", name);
    else if (text.size > bytes_max)
        error_set(&p->fault, ERR_TOO_LARGE, "\"%s\" is %zu bytes; the limit is %zu", name, text.size,
                  bytes_max);
    else if (!utf8_is_valid(text))
        error_set(&p->fault, ERR_INVALID, "\"%s\" is not valid UTF-8", name);
    return p->fault.code ? span_of("") : text;
}

span params_text(params *p, const char *name, size_t bytes_max)
{
    return text_of(p, name, ask(p, name), bytes_max);
}

size_t params_texts(params *p, const char *name, size_t bytes_max, const char **out, size_t count_max)
{
    json_object *value = ask(p, name);
    bool is_list = json_object_is_type(value, json_type_array);
    size_t count = is_list ? json_object_array_length(value) : value != NULL;
    if (count > count_max && !p->fault.code)
        error_set(&p->fault, ERR_TOO_LARGE, "\"%s\" has %zu values; the limit is %zu", name, count,
                  count_max);
    for (size_t i = 0; i < count && !p->fault.code; i++)
        out[i] = text_of(p, name, is_list ? json_object_array_get_idx(value, i) : value, bytes_max).data;
    return p->fault.code ? 0 : count;
}

span params_required_text(params *p, const char *name, size_t bytes_max)
{
    span text = params_text(p, name, bytes_max);
    if (!text.size && !p->fault.code)
        error_set(&p->fault, ERR_USAGE, "\"%s\" is missing or empty", name);
    return text;
}

int64_t params_integer(params *p, const char *name, int64_t fallback, int64_t min, int64_t max)
{
    span text = params_text(p, name, SHORT_BYTES_MAX);
    if (!text.size)
        return fallback;
    char *end;
    errno = 0;
    int64_t value = strtoll(text.data, &end, 10);
    if (!errno && end == text.data + text.size && value >= min && value <= max)
        return value;
    error_set(&p->fault, ERR_USAGE, "\"%s\" is \"%s\"; it takes a whole number from %lld to %lld", name,
              text.data, (long long)min, (long long)max);
    return fallback;
}

bool params_flag(params *p, const char *name)
{
    span text = params_text(p, name, SHORT_BYTES_MAX);
    if (!strcmp(text.data, "true") || !strcmp(text.data, "1"))
        return true;
    if (text.size && strcmp(text.data, "false") != 0 && strcmp(text.data, "0") != 0)
        error_set(&p->fault, ERR_USAGE, "\"%s\" is \"%s\"; it takes true or false", name, text.data);
    return false;
}

int params_choice(params *p, const char *name, const char *choices, int fallback)
{
    span text = params_text(p, name, SHORT_BYTES_MAX);
    int place = text.size ? span_among(text, choices) : fallback;
    if (text.size && place < 0)
        error_set(&p->fault, ERR_USAGE, "\"%s\" is \"%s\"; it takes one of: %s", name, text.data, choices);
    return place < 0 ? fallback : place;
}

/* How many months a text such as 2012 or 2012-05 stands for, or 0. */
static int whole_months(span text, int32_t *first)
{
    static const char digits[] = "0123456789";
    if (strspn(text.data, digits) != 4)
        return 0;
    *first = (int32_t)(strtol(text.data, NULL, 10) - 1970) * 12;
    if (text.size == 4)
        return 12;
    if (text.size > 7 || !strchr("-/", text.data[4]) || strspn(text.data + 5, digits) != text.size - 5)
        return 0;
    long month = strtol(text.data + 5, NULL, 10);
    *first += (int32_t)month - 1;
    return month >= 1 && month <= 12;
}

/* Read as seconds since 1970, 19 or 201903 would be a time that nobody meant. */
static bool is_small_number(span text, int64_t time_s)
{
    char *end;
    double value = strtod(text.data, &end);
    return end == text.data + text.size && value < EPOCH_MIN_S && fabs(value - (double)time_s) <= 1;
}

/* March 2020 and 2020.3 have two parts, where a day has three. */
static bool names_only_a_month(span text)
{
    int parts = 0;
    for (size_t i = 0; i < text.size; i++)
        parts += (ascii_is_digit(text.data[i]) && !(i && ascii_is_digit(text.data[i - 1]))) ||
                 (ascii_is_letter(text.data[i]) && !(i && ascii_is_letter(text.data[i - 1])));
    return parts == 2;
}

time_range params_time(params *p, const char *name)
{
    span text = params_text(p, name, SHORT_BYTES_MAX);
    int32_t month;
    int months = whole_months(text, &month);
    if (months)
        return (time_range){period_start(PERIOD_MONTH, month),
                            period_start(PERIOD_MONTH, month + months) - 1};
    int64_t time_s = text.size ? date_parse(text) : TIME_NONE;
    if (time_s != TIME_NONE && !is_small_number(text, time_s)) {
        bool whole_day = time_s % DAY_S == 0 && !strchr(text.data, ':');
        month = period_of(PERIOD_MONTH, time_s);
        if (time_s == period_start(PERIOD_MONTH, month) && names_only_a_month(text))
            return (time_range){time_s, period_start(PERIOD_MONTH, month + 1) - 1};
        return (time_range){time_s, whole_day ? time_s + DAY_S - 1 : time_s};
    }
    if (text.size)
        error_set(&p->fault, ERR_USAGE, "\"%s\" is \"%s\"; write a date as 2012, 2012-05 or 2012-05-10", name,
                  text.data);
    return (time_range){TIME_NONE, TIME_MAX};
}

time_range params_since_until(params *p)
{
    time_range within = {.first_s = params_time(p, "since").first_s};
    within.last_s = params_time(p, "until").last_s;
    if (within.first_s > within.last_s && !p->fault.code)
        error_set(&p->fault, ERR_USAGE, "\"since\" is later than \"until\"");
    return within;
}

static bool was_asked(const params *p, const char *name)
{
    for (size_t i = 0; i < p->asked_count; i++)
        if (!strcmp(p->asked[i], name))
            return true;
    return false;
}

status params_end(const params *p, error *err)
{
    if (p->given && !json_object_is_type(p->given, json_type_object))
        return fail(err, ERR_USAGE, "expected a JSON object, not a JSON %s",
                    json_type_to_name(json_object_get_type(p->given)));
    if (p->fault.code)
        return error_pass_on(&p->fault, err);
    for (struct lh_entry *e = p->given ? lh_table_head(json_object_get_object(p->given)) : NULL; e;
         e = lh_entry_next(e))
        if (!was_asked(p, lh_entry_k(e)))
            return fail(err, ERR_USAGE, "there is no parameter \"%s\"", (const char *)lh_entry_k(e));
    return OK;
}
