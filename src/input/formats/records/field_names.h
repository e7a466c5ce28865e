/* The names that a document's fields go by. Case, spaces and punctuation make no difference. */
#pragma once

#include "input/formats/input.h"

typedef enum {
    TIME_YEAR,
    TIME_MONTH,
    TIME_DAY,
    TIME_CLOCK,
    TIME_HOUR,
    TIME_MINUTE,
    TIME_PART_COUNT
} time_part;

typedef enum {
    NAME_PLAIN,
    NAME_BODY,      /* Of a whole text. */
    NAME_SUMMARY,   /* Of a text that may be only a teaser. */
    NAME_DATE,      /* Its value may also be the time of day alone. */
    NAME_TIME_PART, /* Such as "month". */
    NAME_ASIDE,     /* Of prose that is not the article, such as "caption". */
} name_kind;

typedef struct {
    field field; /* FIELD_COUNT for any other name. */
    int rank;    /* Lower wins. Zero is a name that the user gave. */
    name_kind kind;
    time_part part;
} field_match;

enum { RANK_NESTED = 1000 }; /* Added for each object that lies around a value. */

const char *field_name(field f);
/* `given` is the config's field_names. */
field_match field_named(span name, const char *const given[FIELD_COUNT]);
/* Whether one of the name's words is among these, which are in lower case. */
bool name_has_word(span name, const char *words);
/* Whether it speaks of when a text was copied or changed, rather than written: "scraped_at", "export". */
bool name_is_of_copying(span name);
