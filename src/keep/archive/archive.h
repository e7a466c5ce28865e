/* Writes archive.db, which holds every document whole, the order in which the learner is to take them, and
 * the index. All changes are one transaction until archive_commit. One thread of one process writes;
 * keep/archive/corpus.h reads. After any failure, only archive_close may be called. */
#pragma once

#include "keep/archive/indexer.h"

typedef struct archive archive;

typedef struct {
    size_t memory_bytes;
    size_t disk_bytes; /* For archive_thin, or 0. */
} archive_config;

/* These are stored, by name. */
#define EACH_ARCHIVE_TOTAL(DO)                                                                \
    DO(position) /* The journal before this is in the archive. The caller sets these four. */ \
    DO(rejected)                                                                              \
    DO(future_dates)                                                                          \
    DO(lost_bytes)                                                                            \
    DO(last_id)                                                                               \
    DO(last_queued_id) /* Documents after this wait for archive_enqueue. */                   \
    DO(resent)                                                                                \
    DO(dates_mended)                                                                          \
    DO(thinned)                                                                               \
    DO(forgotten)                                                                             \
    DO(generation) /* The rest is of the newest generation. */                                \
    DO(tokenizer)                                                                             \
    DO(queued)       /* The number of its last story. */                                      \
    DO(is_replaying) /* Readers are shown the generation before. */                           \
    DO(replayed)     /* Its first stories, which are in order of date. */                     \
    DO(late)         /* Stories that were queued well after their time, or had it mended. */  \
    DO(thinned_through)                                                                       \
    DO(thinned_before) /* Documents that it lacks, as they had been thinned. */

typedef struct {
#define DECLARE(name) uint64_t name;
    EACH_ARCHIVE_TOTAL(DECLARE)
#undef DECLARE
} archive_totals;

/* Makes the file if need be. On failure *out is NULL. */
status archive_open(const char *dir, const archive_config *config, archive **out, error *err);
/* Drops what came after the last commit. NULL is fine. */
void archive_close(archive *a);
/* Makes all durable, and shows it to readers. Call it only between two stories of the indexer. */
status archive_commit(archive *a, error *err);
/* Commits, and gives the space of all that was deleted back to the file system. */
status archive_compact(archive *a, error *err);

/* The committed totals.position, for any process. It is 0 if the archive cannot be read. */
uint64_t archive_read_position(const char *dir);

archive_totals *archive_get_totals(archive *a);
indexer *archive_indexer(archive *a);
status archive_measure(archive *a, uint64_t *disk_bytes, error *err);

/* Stores the document, unless it is a resend of one that is stored, whose date it may then mend. */
status archive_add(archive *a, const document *doc, error *err);

/* Stores a thinned document of which only the hash is known: see deduplication.c. */
status archive_add_tombstone(archive *a, uint64_t hash, error *err);

typedef enum { BY_ARRIVAL, BY_DATE } queue_order;
/* Gives each document that waits its story number. By date, undated ones come first, and equal dates are in
 * order of a hash of the text, so that the order of arrival does not matter. */
status archive_enqueue(archive *a, queue_order order, error *err);

typedef struct {
    story_info story; /* Without its tokens. Its id is 0 if it was thinned, and then `doc` is empty. */
    uint64_t copied;  /* An earlier story with the very same title and text, or 0. */
    document doc;     /* Borrowed until the archive is next called. */
} queued_story;

/* `number` is from 1 to totals.queued. */
status archive_read_queued(archive *a, uint64_t number, queued_story *out, error *err);

/* Whether so much text is late that a replay is worth its cost, or the rules for tokens have changed. */
bool archive_needs_replay(const archive *a);
/* Starts the next generation, with every document queued by date. */
status archive_begin_replay(archive *a, error *err);
/* Shows the newest generation to readers, and deletes the one before. */
status archive_end_replay(archive *a, error *err);

/* Removes the documents of these dates and sources, and begins a replay if there were any. */
status archive_forget(archive *a, const story_filter *filter, error *err);
/* Drops the text of the stories that were learned first, none after `last_story`, until the archive is within
 * its disk_bytes. Enough stays of each to know a resend. */
status archive_thin(archive *a, uint64_t last_story, error *err);
