/* Who used each of a word's senses first: the earliest use by each of the first few sources. */
#pragma once

#include "serve/query/profile.h"

enum { FIRST_SOURCES = 5 };

/* Start from {0}. */
typedef struct {
    struct {
        occurrence uses[FIRST_SOURCES]; /* In order of time. */
        size_t count;
    } senses[SENSES_MAX];
    int64_t unread_s; /* If `has_gaps`, not every use from this time on has been offered. */
    bool has_gaps;
} first_uses;

/* Takes the tagged uses of some time. */
void first_uses_offer(first_uses *f, const evidence *e, time_range within);
/* Where only a sample was offered, reads every use in order of time, until each sense that was seen has its
 * first or a limit is reached. */
status first_uses_verify(first_uses *f, query *q, const profile *p, const story_filter *filter, error *err);
/* Adds `first`, a list of citations. Each is `estimated` if there may be an earlier that was not read. */
status first_uses_describe(const first_uses *f, query *q, const profile *p, int index, json_object *record,
                           error *err);
