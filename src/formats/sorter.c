/* An external merge sort: a batch is sorted in memory and spooled as a run, and one pass merges all runs.
 * Keys are spooled as they lie in memory, since no other process can ever read them. */
#include "formats/sorter.h"

#include "base/hash.h"
#include "base/memory.h"
#include "formats/spool.h"

enum { READ_BYTES_MIN = 512, READ_BYTES_MAX = 128 << 10, BATCH_BYTES_MAX = 1 << 30 };
#define UNDATED_TIE (UINT64_C(1) << 63)

typedef struct {
    int64_t time_s;
    uint64_t content_tie, label_tie;
    uint32_t part;
    uint32_t size; /* Of the document that follows. */
} sort_key;

typedef struct {
    sort_key key;
    size_t at; /* In the batch. */
} entry;

typedef struct {
    sort_key key;     /* While merging: that of the document at `at`. */
    uint64_t at, end; /* In the spool. */
    buffer ahead;
    uint64_t ahead_at;
} run;

struct sorter {
    size_t memory_bytes;
    buffer batch;
    entry *entries;
    size_t entry_count, entry_capacity;
    spool spool;
    run *runs;
    size_t run_count, run_capacity;
    uint64_t count;
    uint32_t part;
    bool parts_overlap;
    int64_t latest_s, earlier_parts_latest_s;
};

#define ORDER_BY(member)        \
    if (a->member != b->member) \
    return a->member < b->member ? -1 : 1

static int compare_keys(const sort_key *a, const sort_key *b, bool by_part)
{
    ORDER_BY(time_s);
    if (by_part)
        ORDER_BY(part);
    ORDER_BY(content_tie);
    ORDER_BY(label_tie);
    return 0;
}

static int compare_entries(const void *a, const void *b, void *context)
{
    const sorter *s = context;
    return compare_keys(&((const entry *)a)->key, &((const entry *)b)->key, !s->parts_overlap);
}

static void clear(sorter *s)
{
    buffer_free(&s->batch);
    free(s->entries);
    spool_clear(&s->spool);
    for (size_t i = 0; i < s->run_count; i++)
        buffer_free(&s->runs[i].ahead);
    free(s->runs);
    *s = (sorter){.memory_bytes = s->memory_bytes,
                  .spool = s->spool,
                  .latest_s = TIME_NONE,
                  .earlier_parts_latest_s = TIME_NONE};
}

sorter *sorter_new(size_t memory_bytes, const char *folder)
{
    sorter *s = NEW(sorter, 1);
    s->memory_bytes = memory_bytes;
    s->spool.folder = folder;
    clear(s);
    return s;
}

void sorter_free(sorter *s)
{
    if (s)
        clear(s);
    free(s);
}

void sorter_begin_part(sorter *s)
{
    s->part++;
    s->earlier_parts_latest_s = s->latest_s;
}

/* A later part may yet overlap, so a run is cut wherever it would then be out of order. */
static status spool_batch(sorter *s, error *err)
{
    if (s->entry_count)
        qsort_r(s->entries, s->entry_count, sizeof *s->entries, compare_entries, s);
    for (size_t i = 0; i < s->entry_count; i++) {
        const entry *e = &s->entries[i];
        if (i == 0 || compare_keys(&e[-1].key, &e->key, false) > 0) {
            RESERVE(s->runs, s->run_capacity, s->run_count + 1);
            s->runs[s->run_count++] = (run){.at = spool_size(&s->spool)};
        }
        TRY(spool_append(&s->spool, (span){(const char *)&e->key, sizeof e->key}, err));
        TRY(spool_append(&s->spool, (span){s->batch.data + e->at, e->key.size}, err));
        s->runs[s->run_count - 1].end = spool_size(&s->spool);
    }
    s->entry_count = 0;
    buffer_truncate(&s->batch, 0);
    return OK;
}

static sort_key key_of(const sorter *s, const document *doc)
{
    if (doc->time_s == TIME_NONE)
        return (sort_key){s->latest_s, UNDATED_TIE | s->count, .part = s->part};
    uint64_t content = hash_pair(hash_bytes(doc->title), hash_bytes(doc->text));
    uint64_t labels =
        hash_pair(hash_pair(hash_bytes(doc->source), hash_bytes(doc->url)), hash_bytes(doc->id));
    return (sort_key){doc->time_s, content & ~UNDATED_TIE, labels, .part = s->part};
}

status sorter_add(sorter *s, const document *doc, error *err)
{
    entry e = {key_of(s, doc), s->batch.size};
    sink out = sink_to_buffer(&s->batch);
    document_put(&out, doc);
    e.key.size = (uint32_t)(s->batch.size - e.at);
    RESERVE(s->entries, s->entry_capacity, s->entry_count + 1);
    s->entries[s->entry_count++] = e;
    s->count++;
    s->parts_overlap |= e.key.time_s < s->earlier_parts_latest_s;
    s->latest_s = MAX(s->latest_s, e.key.time_s);
    /* Sorting the entries takes as much again as they do. */
    size_t used_bytes = s->batch.size + 2 * s->entry_count * sizeof e;
    return used_bytes < MIN(s->memory_bytes * 3 / 4, BATCH_BYTES_MAX) ? OK : spool_batch(s, err);
}

/* Takes the next bytes of a run. What is too large to read ahead lands in the batch, which is free by now. */
static status read_run(sorter *s, run *r, size_t size, span *out, error *err)
{
    size_t ahead_bytes = CLAMP(s->memory_bytes / 2 / s->run_count, READ_BYTES_MIN, READ_BYTES_MAX);
    if (size > ahead_bytes) {
        TRY(spool_read(&s->spool, r->at, size, &s->batch, err));
        *out = buffer_span(&s->batch);
    } else {
        if (r->at + size > r->ahead_at + r->ahead.size) {
            r->ahead_at = r->at;
            TRY(spool_read(&s->spool, r->at, MIN(ahead_bytes, r->end - r->at), &r->ahead, err));
        }
        *out = (span){r->ahead.data + (r->at - r->ahead_at), size};
    }
    r->at += size;
    return OK;
}

static status read_key(sorter *s, run *r, error *err)
{
    span bytes;
    TRY(read_run(s, r, sizeof r->key, &bytes, err));
    source in = source_of(bytes);
    get_bytes(&in, &r->key, sizeof r->key);
    return OK;
}

static void swap_runs(run *a, run *b)
{
    run kept = *a;
    *a = *b;
    *b = kept;
}

/* The first `count` runs are a heap, with the earliest key on top. */
static void sift_down(sorter *s, size_t count, size_t at)
{
    run *heap = s->runs;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        if (child + 1 < count && compare_keys(&heap[child + 1].key, &heap[child].key, !s->parts_overlap) < 0)
            child++;
        if (compare_keys(&heap[at].key, &heap[child].key, !s->parts_overlap) <= 0)
            return;
        swap_runs(&heap[at], &heap[child]);
    }
}

static status merge_runs(sorter *s, sorter_fn *take, void *context, error *err)
{
    for (size_t i = s->run_count; i-- > 0;) {
        TRY(read_key(s, &s->runs[i], err));
        sift_down(s, s->run_count, i);
    }
    uint64_t done_bytes = 0;
    for (size_t count = s->run_count; count; sift_down(s, count, 0)) {
        run *first = &s->runs[0];
        span bytes;
        TRY(read_run(s, first, first->key.size, &bytes, err));
        source in = source_of(bytes);
        document doc = document_get(&in);
        done_bytes += sizeof first->key + bytes.size;
        TRY(take(context, &doc, done_bytes, spool_size(&s->spool), err));
        if (first->at < first->end)
            TRY(read_key(s, first, err));
        else
            swap_runs(first, &s->runs[--count]);
    }
    return OK;
}

status sorter_drain(sorter *s, sorter_fn *take, void *context, error *err)
{
    status st = spool_batch(s, err);
    buffer_free(&s->batch);
    free(s->entries);
    s->entries = NULL;
    if (st == OK)
        st = merge_runs(s, take, context, err);
    clear(s);
    return st;
}

uint64_t sorter_count(const sorter *s)
{
    return s->count;
}

int64_t sorter_latest_s(const sorter *s)
{
    return s->latest_s;
}
