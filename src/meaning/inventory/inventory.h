/* senses.db: the sense inventory. The learner and users both write to it, from any process, and it is kept
 * through a replay. Several threads may read through one handle, but only one while it writes. */
#pragma once

#include "base/buffer.h"
#include "keep/store/database.h"
#include "meaning/inventory/training.h"
#include "meaning/senses/lexeme.h"

typedef struct inventory inventory;

extern const database_schema inventory_schema;

/* Reading a folder that has no senses.db gives ERR_NOT_FOUND. On failure *out is NULL. */
status inventory_open(const char *dir, database_access mode, inventory **out, error *err);
void inventory_close(inventory *v); /* NULL is fine. */

/* Writes go between these two, and other writers wait meanwhile. The second commits if `outcome` is OK, and
 * otherwise rolls back and passes it on. */
status inventory_begin(inventory *v, error *err);
status inventory_end(inventory *v, status outcome, error *err);

/* How far the learner has kept a lexeme up. */
typedef struct {
    uint64_t revision;                        /* Rises with each write. 0 for a word that is not stored. */
    bool is_pinned, has_news;                 /* It has a pinned sense; it has a merge to tell of. */
    uint64_t reviewed_stories, reviewed_uses; /* The word's, when its senses were last induced. */
    uint64_t examined_stories;                /* When its shares were last looked at, */
    int64_t examined_s;                       /* and the stream time then, or TIME_NONE. */
} lexeme_status;

/* In these three, a NULL inventory is empty. *out is NULL for a word that is not stored, and `out` may be
 * NULL if only the status is wanted. */
status inventory_get(inventory *v, span word, lexeme_status *state, lexeme **out, error *err);
typedef status lexeme_fn(void *context, span word, const lexeme_status *state, error *err);
/* In order of spelling. */
status inventory_list(inventory *v, lexeme_fn *take, void *context, error *err);
/* The words of an id that format 1 gave out, parted by spaces. ERR_NOT_FOUND if it is no such id. */
status inventory_get_legacy(inventory *v, span id, buffer *words, error *err);

/* ERR_CONFLICT, with nothing written, if the stored revision is no longer that of `state`. */
status inventory_put(inventory *v, const lexeme *x, const lexeme_status *state, error *err);
status inventory_put_legacy(inventory *v, span id, span words, error *err);
/* Gives ids to the lexeme's new senses, and none that format 1 used. */
void inventory_give_ids(inventory *v, const training_set *t, lexeme *x);

/* The last story of the last round that changed the inventory, or 0. */
status inventory_get_progress(inventory *v, uint64_t *story, error *err);
/* A round's changes are kept for a while, in case the round is given again. Reading one that is not there
 * leaves the buffer empty. */
status inventory_put_round(inventory *v, uint64_t generation, uint64_t story, span changes, error *err);
status inventory_get_round(inventory *v, uint64_t generation, uint64_t story, buffer *changes, error *err);

/* After stories are removed: every lexeme is due for review once the replay has passed `stories_left`. */
status inventory_forget(const char *dir, uint64_t stories_left, error *err);
