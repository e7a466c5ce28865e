/* Why a term's uses changed. */
#pragma once

typedef enum {
    CAUSE_NEW_SENSE,
    CAUSE_SENSE_SHIFT,
    CAUSE_NEW_NAME,
    CAUSE_NEW_PERSON,
    CAUSE_SINGLE_STORY,
    CAUSE_SOURCE_MIX,
    CAUSE_COUNT,
} cause;

/* As events spell it. */
static inline const char *cause_name(cause c)
{
    static const char *const names[CAUSE_COUNT] = {"new_sense",  "sense_shift",  "new_name",
                                                   "new_person", "single_story", "source_mix"};
    return names[c];
}
