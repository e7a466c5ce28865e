/* Each document is its id less the block's first, then id, source, url, title and text, each after its size.
 * All numbers are varints. */
#include "keep/archive/blocks.h"

#include "base/memory.h"
#include "base/varint.h"

enum {
    BLOCK_BYTES = 8 << 10, /* A block is closed once it is this large. */
    BLOCK_BYTES_MAX = BLOCK_BYTES + DOCUMENT_TEXT_BYTES_MAX + 4 * DOCUMENT_LABEL_BYTES_MAX,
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

void block_writer_free(block_writer *w)
{
    buffer_free(&w->open);
    buffer_free(&w->packed);
    ZSTD_freeCCtx(w->zstd);
    *w = (block_writer){0};
}

/* Compresses the pieces as one block. */
static status store_block(block_writer *w, connection *c, const span *pieces, size_t count, error *err)
{
    if (!w->zstd) {
        w->zstd = ZSTD_createCCtx();
        ZSTD_CCtx_setParameter(w->zstd, ZSTD_c_compressionLevel, ZSTD_LEVEL);
        ZSTD_CCtx_setParameter(w->zstd, ZSTD_c_checksumFlag, 1);
    }
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += pieces[i].size;
    size_t room = ZSTD_compressBound(size), code = ZSTD_CCtx_setPledgedSrcSize(w->zstd, size);
    ZSTD_outBuffer out = {buffer_extend(&w->packed, room), room, 0};
    for (size_t i = 0; i < count && !ZSTD_isError(code); i++)
        code = ZSTD_compressStream2(w->zstd, &out, &(ZSTD_inBuffer){pieces[i].data, pieces[i].size, 0},
                                    i + 1 < count ? ZSTD_e_continue : ZSTD_e_end);
    status st = ZSTD_isError(code)
                    ? fail(err, ERR_IO, "cannot compress: %s", ZSTD_getErrorName(code))
                    : CHANGE(c, err, "REPLACE INTO blocks VALUES (?, ?)", sql_count(w->first_id),
                             sql_text((span){w->packed.data, out.pos}));
    empty(&w->packed);
    w->is_stored = st == OK;
    return st;
}

status block_writer_flush(block_writer *w, connection *c, error *err)
{
    span open = buffer_span(&w->open);
    return w->is_stored || open.size == 0 ? OK : store_block(w, c, &open, 1, err);
}

/* All but the bytes of its text, which come last. */
static void append_head(block_writer *w, uint64_t id, const document *doc)
{
    if (w->open.size == 0)
        w->first_id = id;
    w->is_stored = false;
    varint_append(&w->open, id - w->first_id);
    const span *fields[] = FIELDS_OF(doc);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        varint_append(&w->open, fields[i]->size);
        if (fields[i] != &doc->text)
            buffer_append(&w->open, fields[i]->data, fields[i]->size);
    }
}

static status close_block(block_writer *w, connection *c, error *err)
{
    TRY(block_writer_flush(w, c, err));
    empty(&w->open);
    return OK;
}

/* A large text has a block to itself, and is compressed from where it lies. */
status block_writer_add(block_writer *w, connection *c, uint64_t id, const document *doc, error *err)
{
    if (doc->text.size <= LARGE_BYTES) {
        append_head(w, id, doc);
        buffer_append(&w->open, doc->text.data, doc->text.size);
        return w->open.size >= BLOCK_BYTES ? close_block(w, c, err) : OK;
    }
    TRY(close_block(w, c, err));
    append_head(w, id, doc);
    TRY(store_block(w, c, (span[]){buffer_span(&w->open), doc->text}, 2, err));
    return close_block(w, c, err);
}

void block_reader_shrink(block_reader *r)
{
    unpacked_block *latest = &r->cached[r->latest];
    if (latest->plain.capacity > LARGE_BYTES) {
        buffer_free(&latest->plain);
        *latest = (unpacked_block){0};
    }
}

void block_reader_free(block_reader *r)
{
    for (size_t i = 0; i < BLOCKS_CACHED; i++)
        buffer_free(&r->cached[i].plain);
    ZSTD_freeDCtx(r->zstd);
    *r = (block_reader){0};
}

/* Returns the document's id, or 0 at the end. */
static uint64_t next_document(const unpacked_block *b, source *in, document *out)
{
    uint64_t id = b->first_id + get_varint(in);
    *out = (document){.time_s = TIME_NONE};
    span *fields[] = FIELDS_OF(out);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = get_view(in, get_varint(in));
    return in->failed ? 0 : id;
}

static status unpack_row(void *context, sqlite3_stmt *row, error *err)
{
    (void)err;
    block_reader *r = context;
    unpacked_block *b = &r->cached[r->latest];
    span packed = database_column(row, 1);
    unsigned long long size = ZSTD_getFrameContentSize(packed.data, packed.size);
    if (size > BLOCK_BYTES_MAX)
        return OK;
    if (!r->zstd)
        r->zstd = ZSTD_createDCtx();
    if (ZSTD_decompressDCtx(r->zstd, buffer_extend(&b->plain, size), size, packed.data, packed.size) != size)
        return OK;
    b->first_id = (uint64_t)sqlite3_column_int64(row, 0);
    source in = source_of(buffer_span(&b->plain));
    document doc;
    for (uint64_t id; (id = next_document(b, &in, &doc));)
        b->last_id = id;
    return OK;
}

/* It takes the place of the oldest, or of the latest if that is large, so that only one ever is. */
static status load_block(block_reader *r, connection *c, uint64_t id, const unpacked_block **out, error *err)
{
    if (r->cached[r->latest].plain.capacity <= LARGE_BYTES)
        r->latest = (r->latest + 1) % BLOCKS_CACHED;
    unpacked_block *b = &r->cached[r->latest];
    empty(&b->plain);
    b->first_id = b->last_id = 0;
    *out = b;
    TRY(SELECT(c, err, unpack_row, r,
               "SELECT first_id, data FROM blocks WHERE first_id <= ? ORDER BY first_id DESC LIMIT 1",
               sql_count(id)));
    return id <= b->last_id ? OK : connection_damaged(c, "a block of text", err);
}

status block_reader_get(block_reader *r, connection *c, uint64_t id, document *out, error *err)
{
    const unpacked_block *b = r->cached;
    while (b < r->cached + BLOCKS_CACHED && (id < b->first_id || id > b->last_id))
        b++;
    if (b == r->cached + BLOCKS_CACHED)
        TRY(load_block(r, c, id, &b, err));
    source in = source_of(buffer_span(&b->plain));
    for (uint64_t found; (found = next_document(b, &in, out));)
        if (found == id)
            return OK;
    return connection_damaged(c, "a block of text", err);
}

/* Takes the ids that lie in the first one's block, and adds their number to *done. */
static status rewrite_block(block_reader *r, block_writer *w, connection *c, const uint64_t *ids,
                            size_t count, size_t *done, error *err)
{
    const unpacked_block *b;
    TRY(load_block(r, c, ids[*done], &b, err));
    TRY(CHANGE(c, err, "DELETE FROM blocks WHERE first_id = ?", sql_count(b->first_id)));
    source in = source_of(buffer_span(&b->plain));
    document doc;
    for (uint64_t id; (id = next_document(b, &in, &doc));) {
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
