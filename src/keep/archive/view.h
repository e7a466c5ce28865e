/* What lies behind a corpus handle, for the files of this folder. */
#pragma once

#include "input/text/tokenizer.h"
#include "keep/archive/blocks.h"
#include "keep/archive/catalog.h"
#include "keep/archive/segment.h"

struct corpus {
    connection c;
    uint64_t last_story; /* Later ones are not shown. */
    segment_list segments;
    catalog catalog;
    block_reader blocks;

    /* For citations. */
    tokenizer *tokenizer;
    tokenized_text words;
};

/* A handle with its own statements on another's database. It shows nothing until it is aimed. */
corpus *corpus_attach(sqlite3 *db);
/* Shows a generation as it is stored now, up to a story. The cache is that generation's, or NULL. */
status corpus_aim(corpus *c, uint64_t generation, uint64_t last_story, catalog_cache *cache, error *err);
