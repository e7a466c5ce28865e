/* The words that dates are written with, in any case. Months and weekdays come from ICU's locale data. */
#pragma once

#include "input/formats/dates/date.h"

typedef struct {
    int month; /* From 1 to 12, or else 0. */
    date_calendar calendar;
    bool is_weekday;
    bool is_disputed; /* Languages give it to different months, as Polish and Croatian do "listopad". */
} date_word;

/* Full stops and spaces in the word make no difference. The alphabet of `text` may settle a dispute. */
date_word date_word_of(span word, span text);
/* Words such as "at", which say nothing that the rest does not. */
bool is_date_filler(span word);
/* What to add to a year of this era, or else 0. */
int era_offset(span word);
/* How far a zone is ahead of UTC at a time on its own clocks. False if there is no such zone. */
bool zone_offset(span name, int64_t local_s, int *offset_s);

/* Whether the text has letters beyond ASCII, and nearly all of them are in the language's alphabet. */
bool is_in_alphabet(span text, const char *locale);
/* The start of a day in the Persian or Islamic calendar. TIME_NONE if it has no such day. */
int64_t calendar_midnight(date_calendar calendar, int year, int month, int day);
