/* A snapshot is a published lexicon: a sealed, numbered file in the data folder. The current one has the
 * highest number. An open snapshot stays valid after its file is removed, and any thread may read it. */
#pragma once

#include "keep/store/disk.h"
#include "learn/model/lexicon.h"

typedef struct snapshot snapshot;

/* How far the lexicon had been brought. These numbers are stored. */
typedef enum {
    SNAPSHOT_QUICK = 0,    /* A round's own lexicon, or a quick preview. */
    SNAPSHOT_THOROUGH = 1, /* At a flush or an exit. */
    SNAPSHOT_IMPORTED = 2, /* From someone else's vectors. */
} snapshot_kind;

typedef struct {
    uint64_t number;    /* From 1, and never reused in a folder. */
    uint64_t documents; /* It holds the stories numbered up to this. */
    uint64_t position;  /* It holds the journal before this. */
    uint64_t seed;
    int64_t published_s; /* By the wall clock. Stream time is in the lexicon. */
    period_kind period;
    snapshot_kind kind;
} snapshot_info;

extern const series snapshot_series;

/* The current snapshot's number, or 0 if there is none. Cheap enough to ask before each query. */
uint64_t snapshot_current(const char *dir);

/* Verifies the current snapshot and maps it. With none, ERR_NOT_FOUND and a message that says what to do
 * next. On failure *out is NULL. */
status snapshot_open(const char *dir, snapshot **out, error *err);
status snapshot_open_file(const char *path, snapshot **out, error *err);
void snapshot_close(snapshot *s); /* NULL is fine. */

const lexicon *snapshot_lexicon(const snapshot *s);
const snapshot_info *snapshot_get_info(const snapshot *s);
/* The whole file. */
span snapshot_bytes(const snapshot *s);
uint64_t snapshot_checksum(const snapshot *s);
/* Takes the pages that were read out of this process's resident memory. They come back when read again. */
void snapshot_release_memory(const snapshot *s);

/* Adds snapshot info->number to the folder, durably. Only for the holder of the folder's lock. */
status snapshot_write(const char *dir, const snapshot_info *info, const lexicon *lex, error *err);
