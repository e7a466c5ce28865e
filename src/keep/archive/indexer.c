#include "keep/archive/indexer.h"

#include "keep/archive/inverter.h"
#include "keep/archive/merge.h"
#include "keep/archive/sentences.h"
#include "keep/archive/view.h"

#include <assert.h>

enum { CATALOG_CACHE_PART = 4 }; /* Of the memory. */

struct indexer {
    connection *c;
    indexer_config config;
    inverter *inverter;
    catalog catalog;
    catalog_cache *cache; /* Of the stories that the view shows. */
    corpus *view;
    buffer table;

    uint64_t last_story, last_stored;
    uint32_t position, tokens; /* In the story after the last. */
};

indexer *indexer_new(connection *c, const indexer_config *config)
{
    indexer *ix = NEW(indexer, 1);
    ix->c = c;
    ix->config = *config;
    ix->view = corpus_attach(c->db);
    return ix;
}

void indexer_free(indexer *ix)
{
    if (!ix)
        return;
    inverter_free(ix->inverter);
    catalog_cache_free(ix->cache);
    corpus_close(ix->view);
    buffer_free(&ix->table);
    free(ix);
}

status indexer_seek(indexer *ix, uint64_t generation, uint64_t last_story, error *err)
{
    int64_t stored = 0;
    TRY(SELECT(ix->c, err, sql_take_numbers, &stored, "SELECT indexed FROM generations WHERE generation = ?",
               sql_count(generation)));
    inverter_free(ix->inverter);
    ix->inverter = inverter_new();
    catalog_cache_free(ix->cache);
    ix->cache = catalog_cache_new(ix->config.memory_bytes / CATALOG_CACHE_PART);
    ix->catalog = (catalog){.generation = generation};
    ix->last_story = last_story;
    ix->last_stored = (uint64_t)stored;
    ix->position = ix->tokens = 0;
    return corpus_aim(ix->view, generation, last_story, ix->cache, err);
}

status indexer_add_text(indexer *ix, int64_t time_s, const tokenized_text *words, uint32_t title_at,
                        uint32_t text_at, error *err)
{
    uint64_t number = ix->last_story + 1;
    if (number <= ix->last_stored || words->sentence_count == 0)
        return OK;
    uint32_t first_position = ix->position;
    inverter_begin_story(ix->inverter, number, time_s, first_position);
    buffer_truncate(&ix->table, 0);
    sentence_entry before = {0};
    for (const sentence *s = words->sentences; s < words->sentences + words->sentence_count; s++) {
        sentence_entry next = {.position = ix->position,
                               .position_count = inverter_add_sentence(ix->inverter, words, s),
                               .typed_at = s->typed_at + (s->flags & SENTENCE_TITLE ? title_at : text_at),
                               .typed_size = s->typed_size,
                               .flags = s->flags};
        sentence_table_append(&ix->table, &before, &next);
        ix->position += next.position_count;
        before = next;
    }
    ix->tokens += words->token_count;
    TRY(CHANGE(ix->c, err, "REPLACE INTO sentences VALUES (?, ?, ?, ?)", sql_count(ix->catalog.generation),
               sql_count(number), sql_number(first_position), sql_blob(buffer_span(&ix->table))));
    size_t bytes_max = ix->config.memory_bytes - ix->config.memory_bytes / CATALOG_CACHE_PART;
    return inverter_peak_bytes(ix->inverter) > bytes_max
               ? inverter_write(ix->inverter, ix->c, ix->catalog.generation, err)
               : OK;
}

status indexer_end_story(indexer *ix, story_info story, uint64_t copied, error *err)
{
    assert(story.number == ix->last_story + 1);
    story.tokens = ix->tokens;
    story.is_repeat = copied != 0;
    ix->position = ix->tokens = 0;
    if (++ix->last_story <= ix->last_stored)
        return OK;
    if (copied)
        TRY(catalog_add_copy(&ix->catalog, ix->c, story.number, copied, err));
    return catalog_put(&ix->catalog, ix->c, &story, err);
}

static status cache_new_stories(indexer *ix, error *err)
{
    for (uint64_t number = ix->last_stored + 1; number <= ix->last_story; number++) {
        story_info story;
        TRY(catalog_get(&ix->catalog, ix->c, number, &story, err));
        catalog_cache_put(ix->cache, &story);
    }
    return OK;
}

status indexer_flush(indexer *ix, error *err)
{
    if (ix->last_story > ix->last_stored) {
        TRY(inverter_write(ix->inverter, ix->c, ix->catalog.generation, err));
        TRY(segments_merge(ix->c, ix->catalog.generation, ix->config.segment_tokens_max, err));
        TRY(catalog_flush(&ix->catalog, ix->c, err));
        TRY(cache_new_stories(ix, err));
        TRY(CHANGE(ix->c, err, "UPDATE generations SET indexed = ? WHERE generation = ?",
                   sql_count(ix->last_story), sql_count(ix->catalog.generation)));
        ix->last_stored = ix->last_story;
    }
    ix->catalog.is_loaded = false; /* Others may change the page before it is next wanted. */
    return corpus_aim(ix->view, ix->catalog.generation, ix->last_story, ix->cache, err);
}

catalog indexer_catalog(const indexer *ix, uint64_t generation)
{
    return (catalog){generation, .cache = generation == ix->catalog.generation ? ix->cache : NULL};
}

corpus *indexer_corpus(indexer *ix)
{
    return ix->view;
}
