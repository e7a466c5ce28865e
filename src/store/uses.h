/* Writes uses.db: each story's text, the outlets that carried it, and each term's sampled uses. One thread of
 * one process writes; store/quotes.h reads. Taking the same stories and rounds again doubles nothing. */
#pragma once

#include "base/document.h"
#include "model/round.h"
#include "store/database.h"

typedef struct uses uses;

typedef struct {
    period_kind period;
    size_t disk_bytes; /* Past this size old rounds are thinned. */
} uses_config;

typedef struct {
    uint64_t disk_bytes;
    uint64_t stories_thinned; /* Whose text was dropped, since the file was made. */
} uses_stats;

extern const database_schema uses_schema;

/* Makes the file if need be. On failure *out is NULL. */
status uses_open(const char *dir, const uses_config *config, uses **out, error *err);
/* Drops what came after the last round or sync. NULL is fine. After any failure, only this may be called. */
void uses_close(uses *u);

/* Numbers rise. The first call after opening forgets that story and all later ones, with their rounds. */
status uses_add_story(uses *u, uint64_t number, const document *doc, error *err);
/* Notes that another outlet carried the story. */
status uses_add_copy(uses *u, uint64_t story, span source_name, error *err);
/* Samples the round, replacing any of the same number, so a preview gives way to the next and at last to the
 * closed round. Commits: readers now see all that was added. */
status uses_add_round(uses *u, const round_view *round, error *err);
/* Makes all that was added durable. */
status uses_sync(uses *u, error *err);

status uses_get_stats(uses *u, uses_stats *out, error *err);
