/* The journal holds every acknowledged document until the archive has it. It is one stream of entries,
 * cut into segment files, and a position is a count of its bytes. One thread appends; others may read up to
 * an end that it has told them. */
#pragma once

#include "keep/store/disk.h"
#include "keep/store/entry.h"

extern const series journal_series;

typedef struct journal journal;

/* Cuts off an entry that a crash left unfinished. `known_end` is a position that the journal is known to have
 * reached: if it now ends sooner, readers find the gap. On failure *out is NULL. */
status journal_open(const char *dir, uint64_t known_end, journal **out, error *err);
void journal_close(journal *j); /* NULL is fine. */

/* Copies the entry, to be written by the next commit. */
void journal_append(journal *j, const entry *r);
size_t journal_uncommitted_bytes(const journal *j);
/* Makes the appended entries durable. After a failure they are dropped, and the journal is still usable. */
status journal_commit(journal *j, error *err);

/* Starts a new segment with an entry that holds no text, so that all before it can be trimmed. Nothing may be
 * uncommitted. */
status journal_cut(journal *j, error *err);

/* These two tell of committed entries only. */
uint64_t journal_end(const journal *j);
span journal_bookmark(const journal *j);

/* Where journal_open would find the end. Changes nothing. */
status journal_find_end(const char *dir, uint64_t *end, error *err);
/* Removes the segments that lie wholly before the position. */
void journal_trim(const char *dir, uint64_t position);

/* Start it as (journal_reader){.dir = dir, .position = position}. */
typedef struct {
    const char *dir;
    uint64_t position; /* Of the next entry. */
    char *path;        /* Of the open segment, or NULL. */
    int fd;
    uint64_t segment_start;
} journal_reader;

void journal_reader_close(journal_reader *r);
/* Reads the next entry, which must lie before the end, into `bytes`. The result borrows from there. Damage
 * is ERR_CORRUPT, and leaves the position as it was. */
status journal_read(journal_reader *r, buffer *bytes, entry *out, error *err);
/* Moves past damage, to the next whole entry or to `end`. */
status journal_skip_damage(journal_reader *r, uint64_t end, error *err);
