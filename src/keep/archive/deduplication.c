/* Adds a document to the archive. Documents with the same title and text are a *family*. Within one, and from
 * one source, a newcomer is
 *
 *   a resend    if it has no date, or the date of one that is stored;
 *   a mend      of one that has no date, or the same id or address, or, with neither, a later date;
 *   a reprint   otherwise, which is stored and found, but not learned from.
 *
 * Two that have ids, and different ones, are never the same document. */
#include "base/hash.h"
#include "base/memory.h"
#include "keep/archive/catalog.h"
#include "keep/archive/segment.h"
#include "keep/archive/sources.h"
#include "keep/archive/writer.h"

#include <xxhash.h>

/* An outlet may print one notice thousands of times, so a newcomer is read against only the latest. */
enum { MEND_CANDIDATES_MAX = 8 };

typedef struct {
    int64_t id, time_s, family, is_thinned;
} stored_document;

typedef struct {
    stored_document items[MEND_CANDIDATES_MAX];
    size_t count;
} stored_list;

static status add_row(void *context, sqlite3_stmt *row, error *err)
{
    stored_list *list = context;
    int64_t n[4];
    TRY(sql_take_numbers(n, row, err));
    list->items[list->count++] = (stored_document){n[0], n[1], n[2], n[3]};
    return OK;
}

typedef struct {
    const document *doc;
    sql_value hash, source;
    sql_value label; /* A short hash of its id, or 0 if it has none. */
} newcomer;

static uint64_t hash_of(const document *doc)
{
    XXH128_hash_t both[] = {XXH3_128bits(doc->title.data, doc->title.size),
                            XXH3_128bits(doc->text.data, doc->text.size)};
    return XXH3_128bits(both, sizeof both).low64;
}

static status number_source(archive *a, span name, sql_value *number, error *err)
{
    if (!span_equal(name, buffer_span(&a->last_source))) {
        TRY(sources_intern(&a->c, name, &a->last_source_number, err));
        buffer_truncate(&a->last_source, 0);
        buffer_append(&a->last_source, name.data, name.size);
    }
    *number = sql_number(name.size ? a->last_source_number : 0);
    return OK;
}

static status read_stored(archive *a, const stored_document *stored, document *out, error *err)
{
    if ((uint64_t)stored->id >= a->writer.first_id)
        TRY(block_writer_flush(&a->writer, &a->c, err));
    return block_reader_get(&a->reader, &a->c, (uint64_t)stored->id, out, err);
}

/* A thinned document that the last replay had to do without gives way to its text, if that comes again. */
static status revive(archive *a, const newcomer *n, error *err)
{
    int64_t deleted = false;
    TRY(SELECT(&a->c, err, sql_take_numbers, &deleted,
               "DELETE FROM documents WHERE id = (SELECT id FROM documents INDEXED BY documents_by_hash"
               " WHERE hash = ? AND source IN (0, ?) AND time IN (?, ?) AND is_thinned"
               " AND id NOT IN (SELECT document FROM queue) LIMIT 1) RETURNING 1",
               n->hash, n->source, sql_number(n->doc->time_s), sql_number(TIME_NONE)));
    a->totals.thinned -= (uint64_t)deleted;
    a->totals.thinned_before -= (uint64_t)deleted;
    return OK;
}

/* The hash only says where to look: the text decides, wherever it is still there. */
static status find_family(archive *a, const newcomer *n, int64_t *family, error *err)
{
    stored_list found = {0};
    *family = 0;
    TRY(SELECT(&a->c, err, add_row, &found,
               "SELECT id, time, family, is_thinned FROM documents WHERE hash = ? LIMIT 1", n->hash));
    const stored_document *twin = &found.items[0];
    if (found.count == 0)
        return OK;
    document stored = *n->doc;
    if (!twin->is_thinned)
        TRY(read_stored(a, twin, &stored, err));
    if (span_equal(stored.title, n->doc->title) && span_equal(stored.text, n->doc->text))
        *family = twin->family ? twin->family : twin->id;
    return OK;
}

static bool mends(const document *doc, const document *stored)
{
    if (stored->time_s == TIME_NONE)
        return true;
    if (doc->id.size || stored->id.size)
        return span_equal(doc->id, stored->id);
    return doc->url.size || stored->url.size ? span_equal(doc->url, stored->url)
                                             : doc->time_s < stored->time_s;
}

static status mend_date(archive *a, int64_t id, int64_t time_s, error *err)
{
    int64_t number = 0;
    a->totals.dates_mended++;
    TRY(CHANGE(&a->c, err, "UPDATE documents SET time = ? WHERE id = ?", sql_number(time_s), sql_number(id)));
    TRY(SELECT(&a->c, err, sql_take_numbers, &number, "SELECT story FROM queue WHERE document = ?",
               sql_number(id)));
    if (number == 0)
        return OK;
    a->totals.late++;
    TRY(indexer_flush(a->indexer, err));
    TRY(segments_widen(&a->c, a->totals.generation, (uint64_t)number, time_s, err));
    catalog page = indexer_catalog(a->indexer, a->totals.generation);
    story_info story;
    TRY(catalog_get(&page, &a->c, (uint64_t)number, &story, err));
    story.time_s = time_s;
    if (story.id)
        TRY(catalog_put(&page, &a->c, &story, err));
    return catalog_flush(&page, &a->c, err);
}

/* Sets *is_known if the newcomer was a resend or a mend. */
static status match_in_family(archive *a, const newcomer *n, bool *is_known, error *err)
{
    int64_t is_resend = false;
    TRY(SELECT(&a->c, err, sql_take_numbers, &is_resend,
               "SELECT 1 FROM documents INDEXED BY documents_by_hash WHERE hash = ?1 AND source = ?2"
               " AND (?3 OR time = ?4) AND (?5 = 0 OR label IN (0, ?5)) LIMIT 1",
               n->hash, n->source, sql_number(n->doc->time_s == TIME_NONE), sql_number(n->doc->time_s),
               n->label));
    a->totals.resent += (uint64_t)is_resend;
    if ((*is_known = is_resend))
        return OK;
    stored_list latest = {0};
    TRY(SELECT(&a->c, err, add_row, &latest,
               "SELECT id, time, family, is_thinned FROM documents WHERE hash = ?1 AND source = ?2"
               " AND (?3 = 0 OR label IN (0, ?3)) AND NOT is_thinned ORDER BY id DESC LIMIT ?4",
               n->hash, n->source, n->label, sql_number(MEND_CANDIDATES_MAX)));
    for (const stored_document *s = latest.items; s < latest.items + latest.count; s++) {
        document stored;
        TRY(read_stored(a, s, &stored, err));
        stored.time_s = s->time_s;
        if ((*is_known = mends(n->doc, &stored)))
            return mend_date(a, s->id, n->doc->time_s, err);
    }
    return OK;
}

status archive_add(archive *a, const document *doc, error *err)
{
    newcomer n = {doc, .hash = sql_count(hash_of(doc)),
                  .label = sql_count(doc->id.size ? hash_bytes(doc->id) >> 33 | 1 : 0)};
    int64_t family;
    TRY(number_source(a, doc->source, &n.source, err));
    if (a->totals.thinned_before > 0)
        TRY(revive(a, &n, err));
    TRY(find_family(a, &n, &family, err));
    if (family) {
        bool is_known;
        TRY(match_in_family(a, &n, &is_known, err));
        if (is_known)
            return OK;
        TRY(CHANGE(&a->c, err, "UPDATE documents SET family = ?1 WHERE id = ?1", sql_number(family)));
    }
    uint64_t id = ++a->totals.last_id;
    TRY(CHANGE(&a->c, err, "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, 0)", sql_count(id),
               sql_number(doc->time_s), n.source, n.hash, n.label, sql_number(family)));
    return block_writer_add(&a->writer, &a->c, id, doc, err);
}

status archive_add_tombstone(archive *a, uint64_t hash, error *err)
{
    a->totals.thinned++;
    return CHANGE(&a->c, err, "INSERT INTO documents VALUES (?, ?, 0, ?, 0, 0, 1)",
                  sql_count(++a->totals.last_id), sql_number(TIME_NONE), sql_count(hash));
}
