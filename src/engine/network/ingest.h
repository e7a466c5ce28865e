/* Checks batches of documents, journals them, and only then acknowledges them. Batches that arrive together
 * share one sync. Only the frontend's thread calls it. */
#pragma once

#include "engine/shared_state.h"
#include "serve/wire/message.h"
#include "serve/wire/socket.h"

typedef struct ingest ingest;

/* Opens the journal, after the learner has reported how far it is known to reach. On failure *out is NULL. */
status ingest_new(shared_state *shared, ingest **out, error *err);
void ingest_free(ingest *in); /* NULL is fine. */

/* Takes a `send` request. On success its reply comes from ingest_commit. ERR_BUSY asks for a retry. */
status ingest_take(ingest *in, const peer *from, message *m, error *err);
/* Counts a message from a producer that could not be read at all. */
void ingest_count_rejected(ingest *in);
/* Whether enough has been taken for one sync. */
bool ingest_is_full(const ingest *in);
/* Makes what was taken durable, and answers each batch on the socket. */
void ingest_commit(ingest *in, void *socket);

/* While the journal is failing, tries an empty entry, so that the trouble ends with no producer's help. */
void ingest_probe_journal(ingest *in);

/* How many bytes a producer may have on their way. Zero while the learner is too far behind. */
uint64_t ingest_credit(const ingest *in);
/* The same for one large batch. Producers take turns at those, so it is also zero during another's. */
uint64_t ingest_grant_turn(ingest *in, uint64_t producer);
span ingest_bookmark(const ingest *in);
/* After a commit, lets the journal drop all of its text once the archive has it. */
void ingest_cut_journal(ingest *in);
/* Ends credit while the disk is nearly full, and reports that. */
void ingest_watch_disk(ingest *in);
