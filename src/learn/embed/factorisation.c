/* Weighted factorisation of positive pointwise mutual information. With counts x_ij, row totals s_i, their
 * total N, PMI_ij = ln(1.8 x_ij N / (s_i s_j)) and a_i = ∛(s_i / √N), term i minimises
 *
 *     Σ_{j: PMI > 0} √x_ij (v_i·v_j − PMI_ij)²  +  Σ_{all j} a_i a_j (v_i·v_j − max(PMI_ij, 0))²  +  |v_i|²
 *
 * The second sum needs only G = Σ a_j v_j v_jᵀ, as in implicit-feedback factorisation (Hu et al. 2008). A
 * step goes along the gradient preconditioned by G, by a line search, so there is no learning rate to run
 * down:
 *
 *     g = Σ_j [(√x_ij + a_i a_j) PMI_ij − √x_ij (v_i·v_j)] v_j − a_i G v_i − v_i
 *     p = (G + εI)⁻¹ g
 *     v_i += 1.15 p (g·p) / (a_i g·p + Σ_j √x_ij (p·v_j)²)
 *
 * Arora et al. fit |v_i + v_j|² to ln x_ij over the non-zero counts alone. That takes tens of epochs, and
 * gives worse vectors on a corpus of this size, as it never learns from the pairs that did not occur.
 *
 * Vectors are written only after a batch, and a batch is cut into the same blocks whatever the number of
 * threads, so results repeat bit for bit. */
#include "base/memory.h"
#include "base/quick_log.h"
#include "base/ranking.h"
#include "learn/embed/gram.h"

#include <cblas.h>
#include <math.h>

enum {
    BATCH_BLOCKS = 8,
    BLOCK_MIN = 32,
    BATCHES_PER_SWEEP = 16, /* At least. Terms that move together overshoot if they are much of the whole. */
    PROBES = 16,            /* The contexts from which a line search judges the curvature. */
    INVERSIONS_PER_SWEEP = 8,
    SWEEPS_PER_REBUILD = 4, /* Rounding errors build up in G. */
};
static const float RIDGE = 1;
static const float OVERSHOOT = 1.15f; /* Over-relaxation: the other words will follow part of the way. */
static const float STEP_MAX = 1;      /* While few words are known, a longer step sets off a runaway. */
static const float LENGTH_MAX = 1000;

typedef struct {
    uint32_t contexts[PROBES];
    float weights[PROBES]; /* Each stands for its neighbours in the row. */
    size_t count;
} probes;

/* One thread's working memory. */
typedef struct {
    sparse_row row;
    float *targets, *weights;
    float own[BLOCK][DIMENSIONS], gradient[BLOCK][DIMENSIONS], direction[BLOCK][DIMENSIONS];
    probes probes[BLOCK];
    uint64_t refused;
} workspace;

typedef struct {
    embedding *embedding;
    const vocabulary *terms;
    const pairs *counts;
    double total;
    float *reciprocals; /* 1 / s_j */
    workspace *workspaces;
    /* The batch in hand, and what it gives. */
    uint32_t blocks[BATCH_BLOCKS][BLOCK];
    size_t block_sizes[BATCH_BLOCKS];
    half *new_vectors;
    float *new_weights, *gram_changes;
} sweep;

static attraction attraction_of(const sweep *s, uint32_t term, float own_weight, workspace *d)
{
    pairs_row(s->counts, term, &d->row);
    uint32_t *restrict contexts = d->row.columns;
    float *restrict counts = d->row.counts, *restrict targets = d->targets, *restrict weights = d->weights;
    float scale = (float)(s->total * WHOLE_COUNT) * s->reciprocals[term] * PMI_LIFT;
    size_t count = 0;
    for (size_t j = 0; j < d->row.size; j++) {
        uint32_t context = contexts[j];
        float odds = counts[j] * scale * s->reciprocals[context];
        contexts[count] = context;
        counts[count] = counts[j];
        targets[count] = odds;
        weights[count] = s->embedding->weights[context];
        count += odds > 1;
    }
    for (size_t j = 0; j < count; j++) {
        float root = sqrtf(counts[j] * (1.0f / WHOLE_COUNT));
        targets[j] = (root + own_weight * weights[j]) * quick_log(targets[j]);
        weights[j] = root;
    }
    return (attraction){contexts, weights, targets, s->embedding->packed_units, count};
}

/* Picks contexts at even steps along the row. */
static probes probes_of(attraction a)
{
    probes p = {.count = MIN(a.count, PROBES)};
    for (size_t k = 0; k < p.count; k++) {
        size_t j = (2 * k + 1) * a.count / (2 * p.count);
        p.contexts[k] = a.contexts[j];
        p.weights[k] = a.weights[j] * (float)a.count / (float)p.count;
    }
    return p;
}

static void multiply(float *out, const float *rows, size_t count, const float *matrix)
{
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)count, DIMENSIONS, DIMENSIONS, 1, rows,
                DIMENSIONS, matrix, DIMENSIONS, 0, out, DIMENSIONS);
}

/* Fills the workspace's `own`, `gradient` and `probes`, and the terms' weights a_i. */
static void find_gradients(const sweep *s, const uint32_t *block, size_t size, float *weights, workspace *d)
{
    const embedding *e = s->embedding;
    for (size_t i = 0; i < size; i++)
        vector_from_half(d->own[i], e->vectors + (size_t)block[i] * DIMENSIONS, DIMENSIONS);
    multiply(d->gradient[0], d->own[0], size, e->gram);
    for (size_t i = 0; i < size; i++) {
        weights[i] = gram_weight(pairs_totals(s->counts)[block[i]], s->total);
        vector_scale(d->gradient[i], -weights[i], DIMENSIONS);
        vector_add(d->gradient[i], -RIDGE, d->own[i], DIMENSIONS);
        attraction a = attraction_of(s, block[i], weights[i], d);
        pairs_prefetch(s->counts, block[MIN(i + 1, size - 1)]);
        sparse_gradient_best()(d->gradient[i], d->own[i], e->packed, a);
        d->probes[i] = probes_of(a);
    }
}

static void prefetch_probes(const sweep *s, const probes *p)
{
    for (size_t k = 0; k < p->count; k++)
        vector_prefetch(s->embedding->vectors + (size_t)p->contexts[k] * DIMENSIONS,
                        DIMENSIONS * sizeof(half));
}

static float step_length(const sweep *s, const workspace *d, size_t i, float weight)
{
    const float *p = d->direction[i];
    float slope = vector_dot(d->gradient[i], p, DIMENSIONS);
    float squared = vector_dot(p, p, DIMENSIONS), curvature = weight * slope + RIDGE * squared;
    for (size_t k = 0; k < d->probes[i].count; k++) {
        float along = vector_dot_half(
            p, s->embedding->vectors + (size_t)d->probes[i].contexts[k] * DIMENSIONS, DIMENSIONS);
        curvature += d->probes[i].weights[k] * along * along;
    }
    return curvature > 0 ? fminf(OVERSHOOT * slope / curvature, STEP_MAX / sqrtf(squared)) : 0;
}

static void step_block(void *context, size_t index, unsigned thread)
{
    const sweep *s = context;
    workspace *d = &s->workspaces[thread];
    size_t first = index * BLOCK, size = s->block_sizes[index];
    const uint32_t *block = s->blocks[index];
    float *weights = s->new_weights + first, old_weights[BLOCK];
    find_gradients(s, block, size, weights, d);
    multiply(d->direction[0], d->gradient[0], size, s->embedding->inverse);
    for (size_t i = 0; i < size; i++) {
        prefetch_probes(s, &d->probes[MIN(i + 1, size - 1)]);
        float length = step_length(s, d, i, weights[i]), *moved = d->direction[i];
        vector_scale(moved, length, DIMENSIONS);
        vector_add(moved, 1, d->own[i], DIMENSIONS);
        bool sound = vector_dot(moved, moved, DIMENSIONS) < LENGTH_MAX * LENGTH_MAX;
        d->refused += !sound;
        half *stored = s->new_vectors + (first + i) * DIMENSIONS;
        vector_to_half(stored, sound ? moved : d->own[i], DIMENSIONS);
        vector_from_half(moved, stored, DIMENSIONS);
        old_weights[i] = s->embedding->weights[block[i]];
        if (s->terms->kinds[block[i]] & TERM_PHRASE)
            weights[i] = 0;
    }
    gram_clear(s->gram_changes + index * GRAM_SIZE);
    gram_add_rows(s->gram_changes + index * GRAM_SIZE, -1, d->own[0], old_weights, size);
    gram_add_rows(s->gram_changes + index * GRAM_SIZE, 1, d->direction[0], weights, size);
}

static void store_block(void *context, size_t index, unsigned thread)
{
    (void)thread;
    const sweep *s = context;
    embedding *e = s->embedding;
    for (size_t i = 0; i < s->block_sizes[index]; i++) {
        size_t term = s->blocks[index][i];
        const half *vector = s->new_vectors + (index * BLOCK + i) * DIMENSIONS;
        memcpy(e->vectors + term * DIMENSIONS, vector, DIMENSIONS * sizeof *vector);
        e->weights[term] = s->new_weights[index * BLOCK + i];
        e->packed_units[term] = pack(&e->packed[term], vector);
    }
}

/* Rows differ a thousandfold in length. They are dealt out from the longest, back and forth, so that the
 * threads finish together. Returns the number of blocks. */
static size_t deal_blocks(sweep *s, const uint32_t *batch, size_t size)
{
    size_t count = 1;
    while (count < BATCH_BLOCKS && size >= 2 * count * BLOCK_MIN)
        count *= 2;
    ranked order[BATCH_BLOCKS * BLOCK];
    for (size_t i = 0; i < size; i++)
        order[i] = (ranked){batch[i], pairs_totals(s->counts)[batch[i]]};
    ranked_sort(order, size);
    memset(s->block_sizes, 0, sizeof s->block_sizes);
    for (size_t i = 0; i < size; i++) {
        size_t block = i / count % 2 ? count - 1 - i % count : i % count;
        s->blocks[block][s->block_sizes[block]++] = order[i].id;
    }
    return count;
}

static void fill_cache(embedding *e)
{
    if (e->packed_count == e->count)
        return;
    if (e->count > e->packed_capacity) {
        free(e->packed);
        e->packed_capacity = e->count + e->count / 16;
        e->packed = memory_for_random_reads(e->packed_capacity, sizeof *e->packed);
        e->packed_count = 0;
    }
    RESIZE(e->packed_units, e->count);
    for (; e->packed_count < e->count; e->packed_count++)
        e->packed_units[e->packed_count] =
            pack(&e->packed[e->packed_count], e->vectors + (size_t)e->packed_count * DIMENSIONS);
}

static sweep sweep_new(embedding *e, const vocabulary *terms, const pairs *counts, unsigned workspace_count)
{
    fill_cache(e);
    sweep s = {e,
               terms,
               counts,
               gram_total(terms, counts),
               .reciprocals = UNSET(float, e->count),
               .workspaces = UNSET(workspace, workspace_count),
               .new_vectors = UNSET(half, BATCH_BLOCKS * BLOCK * DIMENSIONS),
               .new_weights = UNSET(float, BATCH_BLOCKS *BLOCK),
               .gram_changes = UNSET(float, BATCH_BLOCKS *GRAM_SIZE)};
    const float *totals = pairs_totals(counts);
    for (uint32_t term = 0; term < e->count; term++)
        s.reciprocals[term] = 1 / MAX(totals[term], 1);
    for (workspace *d = s.workspaces; d < s.workspaces + workspace_count; d++) {
        d->refused = 0;
        d->row = sparse_row_new(e->count);
        d->targets = UNSET(float, e->count + 1);
        d->weights = UNSET(float, e->count + 1);
    }
    return s;
}

/* Returns how many steps it refused. */
static uint64_t sweep_free(sweep *s, unsigned workspace_count)
{
    uint64_t refused = 0;
    for (workspace *d = s->workspaces; d < s->workspaces + workspace_count; d++) {
        refused += d->refused;
        sparse_row_free(&d->row);
        free(d->targets);
        free(d->weights);
    }
    free(s->reciprocals);
    free(s->workspaces);
    free(s->new_vectors);
    free(s->new_weights);
    free(s->gram_changes);
    return refused;
}

uint64_t embedding_step(embedding *e, const vocabulary *terms, const pairs *counts, const uint32_t *list,
                        size_t list_size, pool *threads)
{
    if (list_size == 0)
        return 0;
    if (e->steps_since_rebuild > (uint64_t)SWEEPS_PER_REBUILD * e->count)
        gram_include(e, 0, threads);
    e->steps_since_rebuild += list_size;
    sweep s = sweep_new(e, terms, counts, pool_size(threads));
    size_t batch_size = CLAMP(e->count / BATCHES_PER_SWEEP, 1, BATCH_BLOCKS * BLOCK);
    for (size_t done = 0; done < list_size; done += batch_size) {
        if (e->steps_until_inversion == 0) {
            gram_invert(e->gram, RIDGE, e->inverse);
            e->steps_until_inversion = e->count / INVERSIONS_PER_SWEEP;
        }
        size_t size = MIN(batch_size, list_size - done), block_count = deal_blocks(&s, list + done, size);
        e->steps_until_inversion -= MIN(e->steps_until_inversion, size);
        pool_run(threads, block_count, step_block, &s);
        pool_run(threads, block_count, store_block, &s);
        gram_collect(e->gram, s.gram_changes, block_count);
    }
    return sweep_free(&s, pool_size(threads));
}
