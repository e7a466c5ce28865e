/* A document's fields as a file gives them, and the names that they go by. */
#pragma once

#include "formats/input.h"

enum { RECORD_BYTES_MAX = 32 << 20 }; /* One JSON value, CSV row, feed item or page. */

typedef struct {
    span values[FIELD_COUNT];
    span day;           /* A "date" beside a "time" that may be only the time of day. */
    uint64_t line;      /* Or 0. */
    bool is_plain;      /* Its title and text hold no HTML. */
    bool may_lose_time; /* An unreadable date leaves it undated, instead of refused. */
    int ranks[FIELD_COUNT];
    unsigned offered; /* A bit for each field that has a name here, even if its value is empty. */
    span stray;       /* The name of a value that reads like an article, but is no field. */
    span stray_time;  /* Likewise, of one that reads like a date. */
} fields;

typedef struct {
    field field; /* FIELD_COUNT for any other name. */
    int rank;    /* Lower wins. Zero is a name that the user gave. */
    bool is_day;
} field_match;

const char *field_name(field f);
/* Case, spaces and punctuation make no difference. `given` is the config's field_names. */
field_match field_named(span name, const char *const given[FIELD_COUNT]);

/* Keeps the best-ranked value that is not blank, and says if this is it. Both spans must last as long as the
 * record. */
bool fields_offer(fields *r, field_match match, span name, span value);
/* Fails if the text, or the time that the user named, seems to be under a name that was not understood.
 * `offered` gathers the fields of one file. */
status fields_check_names(const fields *r, const char *const given[FIELD_COUNT], unsigned *offered,
                          error *err);
