/* Why an expression's uses changed. */
#pragma once

#include "base/scan.h"

typedef enum {
    /* Changes in the language. */
    CAUSE_NEW_TERM,
    CAUSE_NEW_SENSE,
    CAUSE_SENSE_SHIFT,
    CAUSE_NEW_NAME,
    /* Changes in the news. */
    CAUSE_NEW_PERSON,
    CAUSE_PROPER_NAME,
    CAUSE_SINGLE_STORY,
    CAUSE_SEASON,
    CAUSE_SOURCE_MIX,
    CAUSE_COUNT,
} cause;

/* As events spell them, in that order. */
#define CAUSE_NAMES \
    "new_term|new_sense|sense_shift|new_name|new_person|proper_name|single_story|season|source_mix"

static inline span cause_name(cause c)
{
    span rest = span_of(CAUSE_NAMES), name = span_split(&rest, '|');
    for (cause skipped = 0; skipped < c; skipped++)
        name = span_split(&rest, '|');
    return name;
}

static inline bool cause_is_language(cause c)
{
    return c <= CAUSE_NEW_NAME;
}
