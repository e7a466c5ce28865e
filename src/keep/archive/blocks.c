/* A block is the size of its directory, the directory, 4 bytes of a hash of that, and zstd frames. The frames
 * hold the id, source, url, title and text of each document in turn, and all but the last hold equally much.
 * The directory says how much, and then has for each document its id less the block's first, and the sizes of
 * its fields. All numbers are varints. */
#include "keep/archive/blocks.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/scan.h"
#include "base/varint.h"

enum {
    BLOCK_BYTES = 8 << 10, /* A block is closed once it is this large. */
    BLOCK_BYTES_MAX = BLOCK_BYTES + DOCUMENT_TEXT_BYTES_MAX + 4 * DOCUMENT_LABEL_BYTES_MAX,
    FRAME_BYTES = 4 << 10,
    FRAMES_MAX = 64,
    LARGE_BYTES = 128 << 10,
    ZSTD_LEVEL = 1,
};

#define FIELDS_OF(doc)                                                       \
    {                                                                        \
        &(doc)->id, &(doc)->source, &(doc)->url, &(doc)->title, &(doc)->text \
    }

/* A rare huge document should not hold its memory for ever. */
static void empty(buffer *b)
{
    if (b->capacity > LARGE_BYTES)
        buffer_free(b);
    buffer_truncate(b, 0);
}

static size_t divide_up(size_t size, size_t by)
{
    return (size + by - 1) / by;
}

/* Writing */

void block_writer_free(block_writer *w)
{
    buffer_free(&w->directory);
    buffer_free(&w->fields);
    buffer_free(&w->packed);
    ZSTD_freeCCtx(w->zstd);
    *w = (block_writer){0};
}

static void pack_directory(block_writer *w, size_t frame_bytes)
{
    char head[VARINT_BYTES_MAX];
    size_t head_size = (size_t)(varint_write(head, frame_bytes) - head), size = head_size + w->directory.size;
    empty(&w->packed);
    varint_append(&w->packed, size);
    buffer_append(&w->packed, head, head_size);
    buffer_append(&w->packed, w->directory.data, w->directory.size);
    uint32_t check = (uint32_t)hash_bytes(span_after(buffer_span(&w->packed), w->packed.size - size));
    buffer_append(&w->packed, &check, sizeof check);
}

/* Compresses the two pieces as one frame. */
static status pack_frame(block_writer *w, span first, span second, error *err)
{
    if (!w->zstd) {
        w->zstd = ZSTD_createCCtx();
        ZSTD_CCtx_setParameter(w->zstd, ZSTD_c_compressionLevel, ZSTD_LEVEL);
        ZSTD_CCtx_setParameter(w->zstd, ZSTD_c_checksumFlag, 1);
    }
    size_t start = w->packed.size, room = ZSTD_compressBound(first.size + second.size);
    ZSTD_outBuffer out = {buffer_extend(&w->packed, room), room, 0};
    size_t code = ZSTD_CCtx_setPledgedSrcSize(w->zstd, first.size + second.size);
    if (!ZSTD_isError(code) && first.size)
        code =
            ZSTD_compressStream2(w->zstd, &out, &(ZSTD_inBuffer){first.data, first.size, 0}, ZSTD_e_continue);
    if (!ZSTD_isError(code))
        code = ZSTD_compressStream2(w->zstd, &out, &(ZSTD_inBuffer){second.data, second.size, 0}, ZSTD_e_end);
    buffer_truncate(&w->packed, start + out.pos);
    return ZSTD_isError(code) ? fail(err, ERR_IO, "cannot compress: %s", ZSTD_getErrorName(code)) : OK;
}

static status store_packed(block_writer *w, connection *c, error *err)
{
    TRY(CHANGE(c, err, "REPLACE INTO blocks VALUES (?, ?)", sql_count(w->first_id),
               sql_blob(buffer_span(&w->packed))));
    empty(&w->packed);
    w->is_stored = true;
    return OK;
}

status block_writer_flush(block_writer *w, connection *c, error *err)
{
    if (w->is_stored || w->directory.size == 0)
        return OK;
    span rest = buffer_span(&w->fields);
    size_t frames = CLAMP(divide_up(rest.size, FRAME_BYTES), 1, FRAMES_MAX);
    size_t frame_bytes = MAX(divide_up(rest.size, frames), 1);
    pack_directory(w, frame_bytes);
    for (; rest.size; rest = span_after(rest, frame_bytes))
        TRY(pack_frame(w, (span){0}, span_before(rest, frame_bytes), err));
    return store_packed(w, c, err);
}

/* All but the bytes of its text, which come last. */
static void append_head(block_writer *w, uint64_t id, const document *doc)
{
    if (w->directory.size == 0)
        w->first_id = id;
    w->is_stored = false;
    varint_append(&w->directory, id - w->first_id);
    const span *fields[] = FIELDS_OF(doc);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        varint_append(&w->directory, fields[i]->size);
        if (fields[i] != &doc->text)
            buffer_append(&w->fields, fields[i]->data, fields[i]->size);
    }
}

static status close_block(block_writer *w, connection *c, error *err)
{
    TRY(block_writer_flush(w, c, err));
    empty(&w->directory);
    empty(&w->fields);
    return OK;
}

/* A large text has a block to itself, of one frame, and is compressed from where it lies. */
status block_writer_add(block_writer *w, connection *c, uint64_t id, const document *doc, error *err)
{
    if (doc->text.size <= LARGE_BYTES) {
        append_head(w, id, doc);
        buffer_append(&w->fields, doc->text.data, doc->text.size);
        return w->directory.size + w->fields.size >= BLOCK_BYTES ? close_block(w, c, err) : OK;
    }
    TRY(close_block(w, c, err));
    append_head(w, id, doc);
    pack_directory(w, w->fields.size + doc->text.size);
    TRY(pack_frame(w, buffer_span(&w->fields), doc->text, err));
    TRY(store_packed(w, c, err));
    return close_block(w, c, err);
}

/* Reading */

static void free_block(cached_block *b)
{
    buffer_free(&b->directory);
    buffer_free(&b->fields);
    buffer_free(&b->frames);
    *b = (cached_block){0};
}

static bool is_large(const cached_block *b)
{
    return b->fields.capacity > LARGE_BYTES;
}

void block_reader_shrink(block_reader *r)
{
    if (is_large(&r->cached[r->latest]))
        free_block(&r->cached[r->latest]);
}

void block_reader_free(block_reader *r)
{
    for (size_t i = 0; i < BLOCKS_CACHED; i++)
        free_block(&r->cached[i]);
    ZSTD_freeDCtx(r->zstd);
    *r = (block_reader){0};
}

/* Goes through a block's documents. Their fields may be still packed. */
typedef struct {
    source directory;
    size_t end; /* Of the fields so far. */
} block_walk;

/* Returns the document's id, or 0 at the end. With a NULL `out`, it only adds up the sizes. */
static uint64_t next_document(const cached_block *b, block_walk *walk, document *out)
{
    document doc = {.time_s = TIME_NONE};
    span *fields[] = FIELDS_OF(&doc);
    uint64_t id = b->first_id + get_varint(&walk->directory);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        uint64_t size = get_varint(&walk->directory);
        if (!source_require(&walk->directory, size <= BLOCK_BYTES_MAX - walk->end))
            return 0;
        *fields[i] = out && size ? (span){b->fields.data + walk->end, size} : (span){0};
        walk->end += size;
    }
    if (out)
        *out = doc;
    return id;
}

static block_walk walk_block(const cached_block *b)
{
    return (block_walk){source_of(buffer_span(&b->directory)), 0};
}

/* Unpacks those of the frames that hold some of the block's fields from `first` up to `end`. */
static bool unpack(block_reader *r, cached_block *b, span frames, size_t first, size_t end)
{
    for (size_t n = 0, at = 0; at < end && b->packed_frames >> n; n++, at += b->frame_bytes) {
        size_t packed_size = ZSTD_findFrameCompressedSize(frames.data, frames.size);
        size_t size = MIN(b->frame_bytes, b->fields.size - at);
        if (ZSTD_isError(packed_size))
            return false;
        if (at + size > first && b->packed_frames >> n & 1) {
            r->zstd = r->zstd ? r->zstd : ZSTD_createDCtx();
            if (ZSTD_decompressDCtx(r->zstd, b->fields.data + at, size, frames.data, packed_size) != size)
                return false;
            b->packed_frames ^= UINT64_C(1) << n;
        }
        frames = span_after(frames, packed_size);
    }
    return true;
}

/* A block that makes no sense is left with no last id. */
static status take_row(void *context, sqlite3_stmt *row, error *err)
{
    (void)err;
    block_reader *r = context;
    cached_block *b = &r->cached[r->latest];
    source in = source_of(database_column(row, 1));
    span directory = get_view(&in, get_varint(&in));
    if (!source_require(&in, get_u32(&in) == (uint32_t)hash_bytes(directory)))
        return OK;
    span frames = get_view(&in, in.left_bytes);
    source listed = source_of(directory);
    b->first_id = (uint64_t)sqlite3_column_int64(row, 0);
    b->frame_bytes = get_varint(&listed);
    buffer_append(&b->directory, listed.context, listed.left_bytes);

    block_walk walk = walk_block(b);
    uint64_t last_id = 0;
    for (uint64_t id; (id = next_document(b, &walk, NULL));)
        last_id = id;
    if (b->frame_bytes == 0 || b->frame_bytes > BLOCK_BYTES_MAX || walk.end > FRAMES_MAX * b->frame_bytes)
        return OK;
    buffer_extend(&b->fields, walk.end);
    b->packed_frames = walk.end ? UINT64_MAX >> (FRAMES_MAX - divide_up(walk.end, b->frame_bytes)) : 0;
    if (b->packed_frames > 1)
        buffer_append(&b->frames, frames.data, frames.size);
    else if (!unpack(r, b, frames, 0, walk.end))
        return OK;
    b->last_id = last_id;
    return OK;
}

static status damaged(const connection *c, error *err)
{
    return connection_damaged(c, "a block of text", err);
}

/* It takes the place of the oldest, or of the latest if that is large, so that only one ever is. */
static status load_block(block_reader *r, connection *c, uint64_t id, cached_block **out, error *err)
{
    if (is_large(&r->cached[r->latest]))
        free_block(&r->cached[r->latest]);
    else
        r->latest = (r->latest + 1) % BLOCKS_CACHED;
    cached_block *b = *out = &r->cached[r->latest];
    empty(&b->directory);
    empty(&b->fields);
    empty(&b->frames);
    b->first_id = b->last_id = 0;
    TRY(SELECT(c, err, take_row, r,
               "SELECT first_id, data FROM blocks WHERE first_id <= ? ORDER BY first_id DESC LIMIT 1",
               sql_count(id)));
    return id <= b->last_id ? OK : damaged(c, err);
}

/* A document whose fields may be still packed. They are those of the block from `first` up to `end`. */
typedef struct {
    cached_block *block;
    document doc;
    size_t first, end;
} placed_document;

static status find_document(block_reader *r, connection *c, uint64_t id, placed_document *out, error *err)
{
    cached_block *b = r->cached;
    while (b < r->cached + BLOCKS_CACHED && (id < b->first_id || id > b->last_id))
        b++;
    if (b == r->cached + BLOCKS_CACHED)
        TRY(load_block(r, c, id, &b, err));
    *out = (placed_document){.block = b};
    block_walk walk = walk_block(b);
    for (uint64_t found; (found = next_document(b, &walk, &out->doc)); out->first = walk.end) {
        out->end = walk.end;
        if (found == id)
            return OK;
    }
    return damaged(c, err);
}

static status unpack_cached(block_reader *r, connection *c, cached_block *b, size_t first, size_t end,
                            error *err)
{
    return unpack(r, b, buffer_span(&b->frames), first, end) ? OK : damaged(c, err);
}

status block_reader_get(block_reader *r, connection *c, uint64_t id, document *out, error *err)
{
    placed_document found;
    TRY(find_document(r, c, id, &found, err));
    *out = found.doc;
    return unpack_cached(r, c, found.block, found.first, found.end, err);
}

status block_reader_quote(block_reader *r, connection *c, uint64_t id, bool is_title, size_t at, size_t size,
                          span *out, error *err)
{
    placed_document found;
    TRY(find_document(r, c, id, &found, err));
    span field = is_title ? found.doc.title : found.doc.text;
    if (size == 0 || at + size > field.size)
        return connection_damaged(c, "a table of sentences", err);
    *out = (span){field.data + at, size};
    size_t first = (size_t)(out->data - found.block->fields.data);
    return unpack_cached(r, c, found.block, first, first + size, err);
}

/* Removing */

/* Takes the ids that lie in the first one's block, and adds their number to *done. */
static status rewrite_block(block_reader *r, block_writer *w, connection *c, const uint64_t *ids,
                            size_t count, size_t *done, error *err)
{
    cached_block *b;
    TRY(load_block(r, c, ids[*done], &b, err));
    TRY(unpack_cached(r, c, b, 0, b->fields.size, err));
    TRY(CHANGE(c, err, "DELETE FROM blocks WHERE first_id = ?", sql_count(b->first_id)));
    block_walk walk = walk_block(b);
    document doc;
    for (uint64_t id; (id = next_document(b, &walk, &doc));) {
        bool leaves = false;
        for (; *done < count && ids[*done] <= id; ++*done)
            leaves = ids[*done] == id;
        if (!leaves)
            TRY(block_writer_add(w, c, id, &doc, err));
    }
    return close_block(w, c, err);
}

status blocks_remove(connection *c, const uint64_t *ids, size_t count, error *err)
{
    block_reader r = {0};
    block_writer w = {0};
    status st = OK;
    for (size_t done = 0; st == OK && done < count;)
        st = rewrite_block(&r, &w, c, ids, count, &done, err);
    block_reader_free(&r);
    block_writer_free(&w);
    return st;
}
