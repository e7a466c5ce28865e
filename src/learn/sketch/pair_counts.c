#include "learn/sketch/pair_counts.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/vector.h"
#include "learn/sketch/packed_run.h"

#include <assert.h>
#include <math.h>

enum { SHARDS = 64, RUNS_MAX = 16, WORTH_LEVELS = 1 << 12, SAMPLED_ROWS = 128, BYTES_PER_USE = 24 };

typedef struct {
    packed_run runs[RUNS_MAX]; /* Oldest and largest first. */
    uint32_t run_count, borrowed_count;
    uint32_t *terms; /* The term of each row. */
    uint32_t row_count, row_capacity;
    uint64_t evicted;
} shard;

/* What the shards' tasks share. */
typedef struct {
    pairs *pairs;
    sparse_row *scratch; /* One for each thread. */
    const windows *windows;
    float *added;
    const renumbering *change;
    size_t shard_bytes_max;
    float *rarity; /* For each term, 1 / √total. */
    pool_loop loop;
} job;

struct pairs {
    shard shards[SHARDS];
    uint64_t epoch;
    uint32_t term_count;
    uint8_t *shard_of;
    uint32_t *row_of;
    float *totals;
    job settling;
};

static void start_job(job *j, pool_task *task, bool is_filler, pool *threads)
{
    j->scratch = NEW(sparse_row, pool_size(threads));
    for (unsigned i = 0; i < pool_size(threads); i++)
        j->scratch[i] = sparse_row_new(j->pairs->term_count + 1);
    j->loop = (pool_loop){task, j, SHARDS, .is_filler = is_filler};
    pool_start(threads, &j->loop);
}

static void finish_job(job *j, pool *threads)
{
    pool_await(threads, &j->loop);
    for (unsigned i = 0; j->scratch && i < pool_size(threads); i++)
        sparse_row_free(&j->scratch[i]);
    free(j->scratch);
    free(j->rarity);
    *j = (job){0};
}

static void for_each_shard(job *j, pool_task *task, pool *threads)
{
    start_job(j, task, false, threads);
    finish_job(j, threads);
}

/* Gives the terms from `first` on their rows in the shards that shard_of names. */
static void place_terms(pairs *p, uint32_t first)
{
    RESIZE(p->row_of, p->term_count);
    for (uint32_t term = first; term < p->term_count; term++) {
        shard *s = &p->shards[p->shard_of[term]];
        RESERVE(s->terms, s->row_capacity, s->row_count + 1);
        p->row_of[term] = s->row_count;
        s->terms[s->row_count++] = term;
    }
}

pairs *pairs_new(void)
{
    return NEW(pairs, 1);
}

pairs *pairs_borrow(const pairs *p)
{
    pairs *copy = COPY(p, 1);
    copy->shard_of = COPY(p->shard_of, p->term_count);
    copy->row_of = COPY(p->row_of, p->term_count);
    copy->totals = COPY(p->totals, p->term_count);
    for (shard *s = copy->shards; s < copy->shards + SHARDS; s++) {
        s->terms = COPY(s->terms, s->row_capacity = s->row_count);
        s->borrowed_count = s->run_count;
    }
    return copy;
}

void pairs_free(pairs *p)
{
    if (!p)
        return;
    for (shard *s = p->shards; s < p->shards + SHARDS; s++) {
        for (uint32_t i = s->borrowed_count; i < s->run_count; i++)
            packed_run_free(&s->runs[i]);
        free(s->terms);
    }
    free(p->shard_of);
    free(p->row_of);
    free(p->totals);
    free(p);
}

float decay_factor(uint64_t epochs)
{
    return epochs < 64 * EPOCHS_PER_HALF_LIFE ? exp2f(-(float)epochs / EPOCHS_PER_HALF_LIFE) : 0;
}

void pairs_decay(pairs *p, uint64_t epochs)
{
    p->epoch += epochs;
    vector_scale(p->totals, decay_factor(epochs), p->term_count);
}

static void sum_row(const pairs *p, const shard *s, uint32_t first_run, uint32_t row_number, sparse_row *out)
{
    for (const packed_run *r = s->runs + first_run; r < s->runs + s->run_count; r++)
        packed_run_read(r, row_number, r->epoch == p->epoch ? 1 : decay_factor(p->epoch - r->epoch), out);
}

void pairs_row(const pairs *p, uint32_t term, sparse_row *out)
{
    sum_row(p, &p->shards[p->shard_of[term]], 0, p->row_of[term], out);
    sparse_row_take(out);
}

void pairs_prefetch(const pairs *p, uint32_t term)
{
    const shard *s = &p->shards[p->shard_of[term]];
    for (const packed_run *r = s->runs; r < s->runs + s->run_count; r++)
        packed_run_prefetch(r, p->row_of[term]);
}

static float count_row(const windows *w, uint32_t term, sparse_row *out)
{
    enum { LOOK_AHEAD = 4 };
    sparse_row sums = *out;
    for (uint32_t i = w->starts[term], end = w->starts[term + 1]; i < end; i++) {
        __builtin_prefetch(w->kept + w->windows[MIN(i + LOOK_AHEAD, end - 1)].left_end);
        const uint32_t *left = w->kept + w->windows[i].left_end - 1,
                       *right = w->kept + w->windows[i].right_start;
        for (int gap = 0; gap < WINDOW; gap++) {
            sparse_row_add(&sums, left[-gap], WINDOW_WEIGHTS[gap]);
            sparse_row_add(&sums, right[gap], WINDOW_WEIGHTS[gap]);
        }
    }
    sums.sums[term] = sums.sums[w->term_count] = 0; /* Neither the word itself nor a blank is a context. */
    out->touched = sums.touched;
    sparse_row_take(out);
    float total = 0;
    for (size_t i = 0; i < out->size; i++)
        total += out->counts[i];
    return total;
}

static void count_shard(void *context, size_t index, unsigned thread)
{
    job *j = context;
    shard *s = &j->pairs->shards[index];
    size_t bytes_expected = (size_t)j->windows->starts[j->windows->term_count] * BYTES_PER_USE / SHARDS;
    packed_run delta = packed_run_new(j->pairs->epoch, j->pairs->term_count, s->row_count, bytes_expected);
    for (uint32_t n = 0; n < s->row_count; n++) {
        uint32_t term = s->terms[n];
        sparse_row counted = j->scratch[thread];
        if (j->windows->starts[term] < j->windows->starts[term + 1]) {
            float total = count_row(j->windows, term, &counted);
            j->pairs->totals[term] += total;
            j->added[term] += total;
        }
        packed_run_append(&delta, &counted, 0);
    }
    packed_run_trim(&delta);
    assert(s->run_count < RUNS_MAX);
    s->runs[s->run_count++] = delta;
}

void pairs_add(pairs *p, const windows *w, float *added, pool *threads)
{
    uint32_t first_new = p->term_count;
    assert(w->term_count >= first_new && w->term_count <= RUN_COLUMNS_MAX);
    p->term_count = w->term_count;
    RESIZE(p->shard_of, p->term_count);
    RESIZE(p->totals, p->term_count);
    for (uint32_t term = first_new; term < p->term_count; term++) {
        p->shard_of[term] = term % SHARDS;
        p->totals[term] = 0;
    }
    place_terms(p, first_new);
    for_each_shard(&(job){.pairs = p, .windows = w, .added = added}, count_shard, threads);
}

static size_t shard_bytes(const shard *s, uint32_t first_run)
{
    size_t bytes = 0;
    for (uint32_t i = first_run; i < s->run_count; i++)
        bytes += packed_run_bytes(&s->runs[i]);
    return bytes;
}

/* How much an entry tells, as a level: its count against the geometric mean of its two words' totals. */
static uint32_t worth_of(const job *j, uint32_t term, const sparse_row *r, size_t entry)
{
    float worth = r->counts[entry] * j->rarity[term] * j->rarity[r->columns[entry]];
    uint32_t bits;
    memcpy(&bits, &worth, sizeof bits);
    return bits >> 19 & (WORTH_LEVELS - 1);
}

/* Drops the entries whose column has left or whose worth is under worth_min, and counts the latter. */
static uint64_t filter_row(const job *j, uint32_t term, uint32_t worth_min, sparse_row *r)
{
    size_t kept = 0, size = r->size;
    for (size_t i = 0; i < size; i++) {
        uint32_t column = j->change ? j->change->numbers[r->columns[i]] : r->columns[i];
        bool stays = j->change ? column != TERM_NONE : worth_of(j, term, r, i) >= worth_min;
        r->columns[kept] = column;
        r->counts[kept] = r->counts[i];
        kept += stays;
    }
    r->size = kept;
    return j->change ? 0 : size - kept;
}

/* Replaces the runs from first_run on by one. */
static void merge_runs(const job *j, shard *s, uint32_t first_run, uint32_t worth_min, sparse_row scratch)
{
    packed_run merged =
        packed_run_new(j->pairs->epoch, j->pairs->term_count, s->row_count, shard_bytes(s, first_run));
    uint64_t seed = hash_pair(merged.epoch, shard_bytes(s, first_run));
    for (uint32_t n = 0; n < s->row_count; n++) {
        uint32_t term = s->terms[n];
        if (j->change && j->change->numbers[term] == TERM_NONE)
            continue;
        sum_row(j->pairs, s, first_run, n, &scratch);
        sparse_row_take(&scratch);
        if (j->change || worth_min)
            s->evicted += filter_row(j, term, worth_min, &scratch);
        packed_run_append(&merged, &scratch, hash_pair(seed, term));
    }
    packed_run_trim(&merged);
    while (s->run_count > first_run)
        packed_run_free(&s->runs[--s->run_count]);
    s->runs[s->run_count++] = merged;
}

/* The least worth at which the shard's entries would fill no more than three quarters of its memory, to judge
 * by one row in `stride`. */
static uint32_t worth_to_stay(const job *j, const shard *s, uint32_t stride, sparse_row scratch)
{
    uint32_t bytes[WORTH_LEVELS] = {0}, long_count = packed_run_long_count(j->pairs->term_count);
    size_t sampled_bytes = 0;
    for (uint32_t n = stride / 2; n < s->row_count; n += stride) {
        pairs_row(j->pairs, s->terms[n], &scratch);
        for (size_t i = 0; i < scratch.size; i++)
            bytes[worth_of(j, s->terms[n], &scratch, i)] +=
                scratch.counts[i] + 1 > (float)long_count ? LONG_ENTRY_BYTES : CELL_BYTES;
        for (const packed_run *r = s->runs; r < s->runs + s->run_count; r++)
            sampled_bytes += packed_run_row_bytes(r, n);
    }
    double room = 0.75 * (double)j->shard_bytes_max - (double)(s->row_count * sizeof(uint32_t));
    room *= stride > 1 ? (double)sampled_bytes / (double)shard_bytes(s, 0) : 1;
    uint32_t level = WORTH_LEVELS;
    while (level > 0 && (room -= bytes[level - 1]) >= 0)
        level--;
    return level;
}

static void evict(const job *j, shard *s, sparse_row scratch)
{
    merge_runs(j, s, 0, worth_to_stay(j, s, MAX(s->row_count / SAMPLED_ROWS, 1), scratch), scratch);
    if (shard_bytes(s, 0) > j->shard_bytes_max)
        merge_runs(j, s, 0, worth_to_stay(j, s, 1, scratch), scratch);
}

static void settle_shard(void *context, size_t index, unsigned thread)
{
    job *j = context;
    shard *s = &j->pairs->shards[index];
    if (shard_bytes(s, 0) > j->shard_bytes_max) {
        evict(j, s, j->scratch[thread]);
        return;
    }
    /* A run joins those after it once they are five times its size. */
    uint32_t first = 0;
    while (first + 1 < s->run_count && first < RUNS_MAX - 2 &&
           5 * packed_run_bytes(&s->runs[first]) > shard_bytes(s, first + 1))
        first++;
    if (first + 1 < s->run_count)
        merge_runs(j, s, first, 0, j->scratch[thread]);
}

void pairs_settle(pairs *p, size_t memory_bytes, pool *threads)
{
    job *j = &p->settling;
    *j = (job){.pairs = p, .shard_bytes_max = memory_bytes / SHARDS, .rarity = NEW(float, p->term_count)};
    for (uint32_t term = 0; term < p->term_count; term++)
        j->rarity[term] = 1 / sqrtf(MAX(p->totals[term], 1));
    start_job(j, settle_shard, true, threads);
}

uint64_t pairs_await(pairs *p, pool *threads)
{
    finish_job(&p->settling, threads);
    uint64_t evicted = 0;
    for (shard *s = p->shards; s < p->shards + SHARDS; s++) {
        evicted += s->evicted;
        s->evicted = 0;
    }
    return evicted;
}

static void renumber_shard(void *context, size_t index, unsigned thread)
{
    job *j = context;
    shard *s = &j->pairs->shards[index];
    merge_runs(j, s, 0, 0, j->scratch[thread]);
    s->row_count = 0;
}

void pairs_renumber(pairs *p, const renumbering *change, pool *threads)
{
    for_each_shard(&(job){.pairs = p, .change = change}, renumber_shard, threads);
    renumber_items(change, p->shard_of, sizeof *p->shard_of);
    renumber_items(change, p->totals, sizeof *p->totals);
    p->term_count = change->new_count;
    place_terms(p, 0);
}

const float *pairs_totals(const pairs *p)
{
    return p->totals;
}

size_t pairs_bytes(const pairs *p)
{
    size_t bytes = 0;
    for (const shard *s = p->shards; s < p->shards + SHARDS; s++)
        bytes += shard_bytes(s, 0);
    return bytes;
}

void pairs_save(const pairs *p, sink *out)
{
    put_u64(out, p->epoch);
    PUT_ARRAY(out, p->shard_of, p->term_count);
    PUT_ARRAY(out, p->totals, p->term_count);
    for (const shard *s = p->shards; s < p->shards + SHARDS; s++) {
        put_u32(out, s->run_count);
        for (uint32_t i = 0; i < s->run_count; i++)
            packed_run_save(&s->runs[i], out);
    }
}

void pairs_load(pairs *p, uint32_t term_count, source *in)
{
    p->epoch = get_u64(in);
    p->term_count = term_count;
    RESIZE(p->shard_of, term_count);
    RESIZE(p->totals, term_count);
    GET_ARRAY(in, p->shard_of, term_count);
    GET_ARRAY(in, p->totals, term_count);
    for (uint32_t term = 0; term < term_count; term++)
        if (!source_require(in, p->shard_of[term] < SHARDS))
            return;
    place_terms(p, 0);
    for (shard *s = p->shards; s < p->shards + SHARDS; s++) {
        uint32_t run_count = get_u32(in);
        while (source_require(in, run_count < RUNS_MAX) && s->run_count < run_count)
            s->runs[s->run_count++] = packed_run_load(term_count, in);
    }
}
