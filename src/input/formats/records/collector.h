/* Turns the records of one file into checked documents, or into refusals that name their place.
 *
 * A date such as 03/04/2021 takes its order from the other dates of the file. From the first such date on,
 * documents therefore wait in a spool until collector_settle. */
#pragma once

#include "input/formats/markup/html.h"
#include "input/formats/readers/feed.h"
#include "input/formats/records/fields.h"
#include "input/formats/streams/spool.h"

/* What a user should know, although nothing was refused. Each kind is told once in a reading. */
typedef enum {
    NOTICE_LOST_DATE,
    NOTICE_FUTURE_DATE,
    NOTICE_CENTURY,
    NOTICE_PATH_DATE,
    NOTICE_GUESSED_TEXT,
    NOTICE_UNREAD_PROSE,
    NOTICE_CUT_TEXT,
    NOTICE_EMPTY,
    NOTICE_UNREAD_SHEET,
} notice_kind;

/* Fill the first group, and leave the rest zero. */
typedef struct {
    const char *name; /* The file, for messages. NULL for a live feed, whose unclear dates are dropped. */
    const input_config *config;
    feed_handler handler;
    input_account *account; /* May be NULL. Then an empty record is refused, and nothing is noticed. */
    notice_fn *notice;      /* Called with the handler's context. May be NULL. */
    const char *path;       /* Its date is that of documents that have none. May be NULL. */

    const char *format; /* For the account. The reader sets it. */
    feed_counts counts;
    status failure; /* Of the handler or the spool, which ends all reading. */
    bool saw_day_first, saw_month_first;
    fields_seen seen;
    int64_t latest_s; /* Anything later is the future. */
    span path_date;
    spool waiting;
    html_article page;
    buffer title, text, scratch, path_room;
} collector;

/* These two fail only as `failure` says. The second is for values that came by fields_offer, under names that
 * the file chose. */
status collector_add(collector *c, const fields *r, error *err);
status collector_add_named(collector *c, fields *r, error *err);
/* Line 0 is the file as a whole. */
void collector_refuse(collector *c, uint64_t line, const error *why);
__attribute__((format(printf, 4, 5))) void collector_notice(collector *c, notice_kind kind, uint64_t line,
                                                            const char *format, ...);
status collector_settle(collector *c, error *err);
void collector_close(collector *c);
