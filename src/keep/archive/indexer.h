/* Writes one generation of the index, story by story. Stories that it already holds are passed over, so a
 * learner that goes back to a checkpoint may give them again. One thread at a time. */
#pragma once

#include "keep/archive/catalog.h"

typedef struct indexer indexer;

typedef struct {
    size_t memory_bytes;
    uint64_t segment_tokens_max;
} indexer_config;

/* The connection is borrowed, and is in a transaction. */
indexer *indexer_new(connection *c, const indexer_config *config);
void indexer_free(indexer *ix); /* NULL is fine. */

/* Drops what was not flushed. The next story is the one after `last_story`. */
status indexer_seek(indexer *ix, uint64_t generation, uint64_t last_story, error *err);

/* Adds the next story, or a part of it whose title and text start at these bytes of the whole. */
status indexer_add_text(indexer *ix, int64_t time_s, const tokenized_text *words, uint32_t title_at,
                        uint32_t text_at, error *err);
/* Ends the story, and fills in its tokens. `copied` is the story that it repeats, or 0. One whose id is 0 is
 * never found. */
status indexer_end_story(indexer *ix, story_info story, uint64_t copied, error *err);
/* Stores all that was added. Commit only after this, and only between stories. */
status indexer_flush(indexer *ix, error *err);

/* For changing a generation's catalog after a flush, in a way that the indexer's corpus sees. */
catalog indexer_catalog(const indexer *ix, uint64_t generation);
/* Shows the stories that had ended at the last flush, and no later one. It lives as long as the indexer.
 * One other thread may use or clone it while stories are added, but not during a seek or a flush. */
corpus *indexer_corpus(indexer *ix);
