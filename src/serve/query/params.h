/* Reads a query's parameters. Ask for each one, then call params_end once: it reports the first fault, or a
 * parameter that nobody asked for. After a fault the getters give their fallbacks. A null is not given. */
#pragma once

#include "base/calendar.h"
#include "base/error.h"
#include "base/span.h"

#include <json.h>

enum { PARAMS_MAX = 32, PARAM_WORD_BYTES_MAX = 1024 };

/* Start it as (params){.given = object}, where the object may be NULL. */
typedef struct {
    json_object *given;
    const char *asked[PARAMS_MAX];
    size_t asked_count;
    error fault;
} params;

/* Valid UTF-8 that ends with a NUL, borrowed from the object. Empty if it is not given. */
span params_text(params *p, const char *name, size_t bytes_max);
span params_required_text(params *p, const char *name, size_t bytes_max);
/* One text or a list of them. Gives how many there are. */
size_t params_texts(params *p, const char *name, size_t bytes_max, const char **out, size_t count_max);
int64_t params_integer(params *p, const char *name, int64_t fallback, int64_t min, int64_t max);
bool params_flag(params *p, const char *name);
/* The value's place among `choices`, which are parted by single spaces. */
int params_choice(params *p, const char *name, const char *choices, int fallback);

/* 2012, 2012-05 and 2012-05-10 stand for a whole year, month and day. Not given, it is from TIME_NONE to
 * TIME_MAX, which holds every time and the undated too. */
time_range params_time(params *p, const char *name);
/* From the start of `since` to the end of `until`, which may not come before it. */
time_range params_since_until(params *p);

status params_end(const params *p, error *err);
