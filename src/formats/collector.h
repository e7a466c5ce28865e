/* Turns the records of one file into checked documents, or into refusals that name their place.
 *
 * A date such as 03/04/2021 takes its order from the other dates of the file. From the first such date on,
 * documents therefore wait in a spool until collector_settle. */
#pragma once

#include "formats/feed.h"
#include "formats/fields.h"
#include "formats/spool.h"

/* Fill the first group, and leave the rest zero. */
typedef struct {
    const char *name; /* The file, for messages. NULL for a live feed, whose unclear dates are dropped. */
    const input_config *config;
    feed_handler handler;
    lost_date_fn *lose_date; /* Called at most once, with the handler's context. May be NULL. */

    feed_counts counts;
    status failure; /* Of the handler or the spool, which ends all reading. */
    bool saw_day_first, saw_month_first;
    spool waiting;
    buffer title, text, scratch;
} collector;

/* Fails only as `failure` says. */
status collector_add(collector *c, const fields *r, error *err);
/* Line 0 is the file as a whole. */
void collector_refuse(collector *c, uint64_t line, const error *why);
status collector_settle(collector *c, error *err);
void collector_close(collector *c);
