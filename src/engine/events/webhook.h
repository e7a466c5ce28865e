/* Delivers alerts to a webhook, in order and at least once, from a thread of its own. It reads events.db and
 * keeps its cursor in the data folder, so a receiver that is down holds up nothing and misses nothing. An
 * alert that the receiver refuses goes to a dead-letter queue, from which `sensewire resend` takes it. */
#pragma once

#include "engine/shared_state.h"
#include "keep/store/disk.h"

typedef struct webhook webhook;

/* The dead-letter queue: an empty file for each alert, named by its number. */
extern const series refused_series;

/* Call it once the learner has reported its last event. A folder's first webhook starts after that; any later
 * one, after the last alert that was posted. *out is NULL on failure, and if the config has no webhook. */
status webhook_start(shared_state *shared, webhook **out, error *err);
/* Goes on for a few seconds if alerts are waiting, then leaves them for the next run. NULL is fine. */
void webhook_stop(webhook *w);

/* Posts any stored alert once, and takes it off the dead-letter queue if that works. An engine may be
 * running. */
status webhook_resend(webhook_client *to, const char *dir, uint64_t seq, double *retry_after_s, error *err);
/* Takes it off the queue, if it is there. */
void webhook_dismiss(const char *dir, uint64_t seq);
