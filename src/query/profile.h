/* All that is known of one term: its uses, and the senses that every query agrees on. */
#pragma once

#include "query/evidence.h"
#include "query/names.h"

typedef struct {
    uint32_t term;
    term_uses uses;
    evidence sample; /* Of all time, tagged. */
    senses *senses;
    size_t count;
    /* For a sense born from uses, when it was found, and the earliest that a use can be of it. Otherwise
     * TIME_NONE. */
    int64_t born_s[SENSES_MAX], earliest_s[SENSES_MAX];
    sense_names names;
} profile;

#define ALL_TIME ((time_range){TIME_NONE, TIME_MAX})

/* Fails as words_find does. Free the result in either case. */
status profile_read(query *q, span typed, json_object *result, profile *out, error *err);
void profile_free(profile *p);

/* Reads and tags a sample of the time. Free the result in either case. */
status profile_evidence(query *q, const profile *p, time_range within, size_t limit, evidence *out,
                        error *err);
/* Fills `record` with the sense's id, atoms, weight, label, name, birth and words. */
void profile_describe(const query *q, const profile *p, size_t index, json_object *record);

typedef struct {
    uint64_t uses, stories, sources;
} totals;

/* Of the whole periods that touch the time. */
totals profile_totals(const query *q, const profile *p, time_range within);
/* Adds the time as `since` and `until`, its totals, the state of its evidence, and a `note` if that is poor.
 */
void profile_add_summary(const query *q, const profile *p, time_range within, const tally *t,
                         json_object *record);
/* Moves the start of the time back until it holds enough stories, by up to a year and not before floor_s. */
time_range profile_widen(const query *q, const profile *p, time_range asked, int64_t floor_s);
