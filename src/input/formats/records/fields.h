/* A document's fields as a file gives them: which of a record's values is its text, its time and so on. */
#pragma once

#include "input/formats/records/field_names.h"

enum { RECORD_BYTES_MAX = 32 << 20 }; /* One JSON value, CSV row, feed item or page. */

typedef struct {
    span name, value;
} named_value;

/* Start from {0}. All spans are borrowed. */
typedef struct {
    span values[FIELD_COUNT];
    span names[FIELD_COUNT]; /* As the file has them. Empty where the format has no names. */
    uint64_t line;           /* Or 0. */
    bool is_plain;           /* Its title and text hold no HTML. */
    bool may_lose_time;      /* An unreadable date leaves it undated, instead of refused. */

    uint64_t guessed_name; /* From fields_seen, so that a column that was once taken for the text stays so. */

    named_value guessed;
    field_match matches[FIELD_COUNT];
    unsigned offered; /* A bit for each field that has a name here, even if its value is empty. */
    named_value time_parts[TIME_PART_COUNT];
    named_value summary; /* The longest. */
    named_value stray;   /* The longest value that reads like prose, but is no field. */
    span stray_time;     /* The name of one that reads like a date. */
    bool guessed_text;   /* The stray became the text. */
} fields;

/* What the records of one file have shown so far. Start from {0}. */
typedef struct {
    unsigned offered;
    uint64_t guessed_text; /* The hash of a name. */
} fields_seen;

/* Keeps the best value that is not blank, and says if this is it. Both spans must last as long as the record.
 */
bool fields_offer(fields *r, field_match match, span name, span value);
/* After the last offer. Prose under an unknown name becomes the text if there is none, or only a teaser.
 * Fails if the record has nothing to read, or lacks a text or time that the user named. */
status fields_finish(fields *r, const char *const given[FIELD_COUNT], fields_seen *seen, error *err);

/* What programs write for a missing value, such as NaN and [deleted]. */
bool is_placeholder(span value);
/* Without the mark of a text that its provider cut, as in "and the… [+209 chars]". */
span without_cut_mark(span text);
