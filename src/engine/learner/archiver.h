/* Moves documents from the journal into the archive, queues them for learning, and decides when the archive
 * commits and when late text is to be replayed. Only the learner's thread calls it, between two stories. */
#pragma once

#include "engine/shared_state.h"
#include "keep/archive/archive.h"

typedef struct archiver archiver;

/* Opens the folder's archive. On failure *out is NULL. */
status archiver_open(shared_state *shared, archiver **out, error *err);
void archiver_close(archiver *ar); /* NULL is fine. */
archive *archiver_archive(archiver *ar);

/* Takes a few megabytes of the journal, and queues what is ready. */
status archiver_step(archiver *ar, error *err);
/* Takes and queues all of it. */
status archiver_drain(archiver *ar, error *err);
/* The position before which all of the journal is learned, once this story is. */
uint64_t archiver_position_at(archiver *ar, uint64_t story);

/* Notes that the index has grown, and so is to be committed. */
void archiver_note_change(archiver *ar);
/* Also removes the journal that is no longer needed. */
status archiver_commit(archiver *ar, error *err);
bool archiver_commit_is_due(const archiver *ar);
/* Enough text is late, and no more of it seems to be coming. */
bool archiver_replay_is_due(const archiver *ar);
/* When it next has something to do, by clock_steady_s. */
double archiver_due_s(const archiver *ar);
