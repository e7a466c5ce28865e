/* Checks batches of documents, journals them, and only then acknowledges them. Batches that arrive together
 * share one sync. Only the front's thread calls it. */
#pragma once

#include "engine/hub.h"
#include "wire/message.h"
#include "wire/socket.h"

typedef struct intake intake;

/* Opens the journal, after the learner has reported how far it is known to reach. On failure *out is NULL. */
status intake_new(hub *h, intake **out, error *err);
void intake_free(intake *in); /* NULL is fine. */

/* Takes a `send` request. On success its reply comes from intake_commit. ERR_BUSY asks for a retry. */
status intake_take(intake *in, const peer *from, message *m, error *err);
/* Counts a message from a producer that could not be read at all. */
void intake_count_rejected(intake *in);
/* Whether enough has been taken for one sync. */
bool intake_is_full(const intake *in);
/* Makes what was taken durable, and answers each batch on the socket. */
void intake_commit(intake *in, void *socket);

/* While the journal is failing, tries an empty entry, so that the trouble ends with no producer's help. */
void intake_probe_journal(intake *in);

/* How many bytes a producer may have on their way. Zero while the learner is too far behind. */
uint64_t intake_credit(const intake *in);
/* The same for one large batch. Producers take turns at those, so it is also zero during another's. */
uint64_t intake_grant_turn(intake *in, uint64_t producer);
span intake_bookmark(const intake *in);
/* After a commit, lets the journal drop all of its text once the archive has it. */
void intake_cut_journal(intake *in);
/* Ends credit while the disk is nearly full, and reports that. */
void intake_watch_disk(intake *in);
