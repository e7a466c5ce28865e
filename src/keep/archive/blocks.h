/* The documents' text, in blocks that zstd compresses and checksums. A block holds documents in order of id.
 * It is cut into small frames, so that quoting a sentence unpacks little else. Times are not here: they can
 * be mended. */
#pragma once

#include "base/document.h"
#include "keep/archive/schema.h"

#include <zstd.h>

/* Start from {0}. */
typedef struct {
    buffer directory, fields, packed; /* The first two are of the open block. */
    uint64_t first_id;
    bool is_stored; /* The open block is in the database as it stands. */
    ZSTD_CCtx *zstd;
} block_writer;

void block_writer_free(block_writer *w);
/* Ids rise. */
status block_writer_add(block_writer *w, connection *c, uint64_t id, const document *doc, error *err);
/* Stores the open block, which stays open and is stored again when it has grown. */
status block_writer_flush(block_writer *w, connection *c, error *err);

typedef struct {
    uint64_t first_id, last_id;
    buffer directory, fields;
    buffer frames;
    size_t frame_bytes;
    uint64_t packed_frames; /* A bit for each that is not yet in `fields`. */
} cached_block;

enum { BLOCKS_CACHED = 16 };

/* Keeps the last few blocks that it read. Start from {0}. */
typedef struct {
    cached_block cached[BLOCKS_CACHED];
    size_t latest;
    ZSTD_DCtx *zstd;
} block_reader;

void block_reader_free(block_reader *r);
/* Lets go of a large block, if it holds one. */
void block_reader_shrink(block_reader *r);
/* The document is undated, and borrowed until the next call. It must be one that the archive holds. */
status block_reader_get(block_reader *r, connection *c, uint64_t id, document *out, error *err);
/* The same, for some bytes of its title or else its text. */
status block_reader_quote(block_reader *r, connection *c, uint64_t id, bool is_title, size_t at, size_t size,
                          span *out, error *err);

/* Writes the blocks again without these documents, whose ids rise. Flush and free any writer first. */
status blocks_remove(connection *c, const uint64_t *ids, size_t count, error *err);
