/* What the queries share: the open files of one data folder. Only for src/serve/query. */
#pragma once

#include "input/text/tokenizer.h"
#include "keep/archive/corpus.h"
#include "keep/store/events.h"
#include "keep/store/snapshot_cache.h"
#include "learn/model/alacarte.h"
#include "serve/query/lexeme_cache.h"
#include "serve/query/params.h"
#include "serve/query/query.h"

struct query {
    char *dir;
    snapshot_cache *snapshots, *own_snapshots;
    tokenizer *tokenizer;
    tokenized_text reading; /* Scratch. */
    const atomic_bool *cancelled;
    query_row_fn *take_row;
    void *row_context;

    /* NULL until a query needs it, and in a folder with no text. A query sees one state of it throughout. */
    corpus *corpus;
    bool corpus_begun;

    /* NULL until a query needs the model. The inventory stays NULL in a folder that lacks it. */
    snapshot *snapshot;
    const lexicon *lex;
    alacarte *induction; /* NULL until a term outside the lexicon needs a vector. */
    period_kind period;
    inventory *inventory;
    lexeme_cache *lexemes; /* NULL until a query needs senses. */
};

/* Fills `result`, an empty object. */
typedef status query_fn(query *q, params *p, json_object *result, error *err);

/* Ends the reading of parameters, and opens the current snapshot. Fails if it has no words. */
status session_begin(query *q, const params *p, json_object *result, error *err);
/* The same for a query that needs the archive and no model. Fails if the folder has no text. */
status session_begin_archive(query *q, const params *p, json_object *result, error *err);
/* For a query that can do without the archive: leaves q->corpus NULL if the folder has no text. */
status session_open_archive(query *q, error *err);
/* For a query that needs senses, once the session has begun. It opens the archive too. */
status session_open_inventory(query *q, error *err);
/* For long loops: ERR_STOPPED once the query has been cancelled. */
status session_proceed(const query *q, error *err);
/* Closes the files. */
void session_end(query *q);

/* Adds `words`, the spellings of the terms. */
void session_add_words(const query *q, json_object *record, const uint32_t *terms, size_t count);
void session_add_ranked_words(const query *q, json_object *record, const ranked *terms, size_t count);

query_fn query_atoms, query_compare, query_complete, query_history, query_meta_atoms, query_name, query_names,
    query_senses, query_similar, query_tag;
query_fn query_collocates, query_frequency, query_group, query_groups, query_search, query_sources,
    query_story;
query_fn query_follow, query_merge, query_teach;
query_fn query_forget, query_rebuild;
query_fn query_alerts, query_events, query_mute, query_mutes, query_review, query_trends, query_watch,
    query_watchlist;
