#include "learn/atoms/dictionary.h"

#include "base/memory.h"
#include "base/vector.h"

#include <assert.h>
#include <math.h>

enum { BLOCK = 32, BATCH = 2048, SLICES = 8 };
static const float STEP = 0.6f;
static const float ANCHOR_COSINE_MIN = 0.6f;
static const float NURSING_MEMORY = 0.2f;
static const float USAGE_AT_BIRTH = 0.3f; /* About one word's worth. */

typedef struct {
    const dictionary *dictionary;
    samples samples;
    const uint32_t *batch;
    size_t batch_size;
    float *residuals; /* For the batch. */
    coder coder;
    dictionary *learner; /* The same dictionary, if it is to learn. */
    bool nursing;
} coding;

dictionary dictionary_new(uint32_t dimensions)
{
    return (dictionary){.dimensions = dimensions,
                        .atoms = NEW(float, (size_t)ATOMS_MAX *dimensions),
                        .usage = NEW(float, ATOMS_MAX),
                        .anchors = NEW(float, (size_t)ATOMS_MAX *dimensions),
                        .ids = NEW(uint64_t, ATOMS_MAX),
                        .parents = NEW(uint64_t, ATOMS_MAX),
                        .next_id = 1};
}

dictionary dictionary_copy(const dictionary *d)
{
    dictionary copy = dictionary_new(d->dimensions);
    copy.count = d->count;
    copy.next_id = d->next_id;
    memcpy(copy.atoms, d->atoms, sizeof(float) * d->count * d->dimensions);
    memcpy(copy.anchors, d->anchors, sizeof(float) * d->count * d->dimensions);
    memcpy(copy.usage, d->usage, sizeof(float) * d->count);
    memcpy(copy.ids, d->ids, sizeof(uint64_t) * d->count);
    memcpy(copy.parents, d->parents, sizeof(uint64_t) * d->count);
    return copy;
}

void dictionary_free(dictionary *d)
{
    free(d->atoms);
    free(d->usage);
    free(d->anchors);
    free(d->ids);
    free(d->parents);
    *d = (dictionary){0};
}

void dictionary_plant(dictionary *d, uint32_t atom, const float *direction)
{
    assert(atom <= d->count && atom < ATOMS_MAX);
    d->count = MAX(d->count, atom + 1);
    memcpy(d->atoms + (size_t)atom * d->dimensions, direction, d->dimensions * sizeof *direction);
    d->usage[atom] = USAGE_AT_BIRTH;
    d->ids[atom] = d->parents[atom] = 0;
}

static void code_block(void *context, size_t index, unsigned thread)
{
    (void)thread;
    const coding *c = context;
    const dictionary *d = c->dictionary;
    size_t first = index * BLOCK, size = MIN(BLOCK, c->batch_size - first);
    float *vectors = c->residuals + first * d->dimensions, weights[BLOCK][CODE_SIZE];
    uint16_t atoms[BLOCK][CODE_SIZE];
    for (size_t i = 0; i < size; i++)
        c->samples.fetch(c->samples.context, c->batch[first + i], vectors + i * d->dimensions);
    coder_code(&c->coder, vectors, size, CODE_SIZE, atoms[0], weights[0]);
    for (size_t i = 0; i < size; i++) {
        size_t at = (size_t)c->batch[first + i] * CODE_SIZE;
        memcpy(c->samples.code_atoms + at, atoms[i], sizeof atoms[i]);
        memcpy(c->samples.code_weights + at, weights[i], sizeof weights[i]);
    }
}

/* Updates the atoms of one slice of the dictionary from the coded batch. */
static void update_slice(void *context, size_t slice, unsigned thread)
{
    (void)thread;
    coding *c = context;
    dictionary *d = c->learner;
    size_t first = slice * d->count / SLICES, end = (slice + 1) * d->count / SLICES;
    bool moved[ATOMS_MAX] = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < c->batch_size * CODE_SIZE; i++) {
            size_t at = (size_t)c->batch[i / CODE_SIZE] * CODE_SIZE + i % CODE_SIZE,
                   atom = c->samples.code_atoms[at];
            if (atom < first || atom >= end || (c->nursing && d->ids[atom]))
                continue;
            float weight = c->samples.code_weights[at];
            moved[atom] = true;
            if (pass == 0)
                d->usage[atom] += weight * weight;
            else
                vector_add(d->atoms + atom * d->dimensions, STEP * weight / d->usage[atom],
                           c->residuals + i / CODE_SIZE * d->dimensions, d->dimensions);
        }
    }
    for (size_t atom = first; atom < end; atom++) {
        if (moved[atom]) {
            vector_normalise(d->atoms + atom * d->dimensions, d->dimensions);
            screen_set(&c->coder.screen, (uint32_t)atom, d->atoms + atom * d->dimensions);
        }
    }
}

static void learn_from_batch(coding *c, float kept, pool *threads)
{
    dictionary *d = c->learner;
    for (uint32_t atom = 0; atom < d->count; atom++)
        d->usage[atom] *= c->nursing && d->ids[atom] ? 1 : kept;
    pool_run(threads, SLICES, update_slice, c);
}

static double pass_over(coding c, const uint32_t *list, size_t count, float memory, pool *threads)
{
    const dictionary *d = c.dictionary;
    c.residuals = UNSET(float, MIN(count, BATCH) * d->dimensions);
    c.coder = coder_new(d->atoms, d->count, d->dimensions);
    /* A small dictionary learns in small batches, or each atom would be moved by too many words at once. */
    size_t batch_max = c.learner ? CLAMP(d->count, BLOCK, BATCH) : BATCH;
    double squares = 0;
    for (size_t done = 0; done < count; done += c.batch_size) {
        c.batch = list + done;
        c.batch_size = MIN(batch_max, count - done);
        pool_run(threads, (c.batch_size + BLOCK - 1) / BLOCK, code_block, &c);
        squares += vector_dot(c.residuals, c.residuals, c.batch_size * d->dimensions);
        if (c.learner)
            learn_from_batch(&c, powf(memory, (float)c.batch_size / (float)count), threads);
    }
    free(c.residuals);
    coder_free(&c.coder);
    return squares / (double)MAX(count, 1);
}

double dictionary_code(const dictionary *d, samples s, const uint32_t *list, size_t count, pool *threads)
{
    return pass_over((coding){.dictionary = d, .samples = s}, list, count, 1, threads);
}

double dictionary_learn(dictionary *d, samples s, const uint32_t *list, size_t count, float memory,
                        pool *threads)
{
    return pass_over((coding){.dictionary = d, .samples = s, .learner = d}, list, count, memory, threads);
}

void dictionary_nurse(dictionary *d, samples s, const uint32_t *list, size_t count, pool *threads)
{
    pass_over((coding){.dictionary = d, .samples = s, .learner = d, .nursing = true}, list, count,
              NURSING_MEMORY, threads);
}

static bool has_wandered(const dictionary *d, uint32_t atom)
{
    size_t at = (size_t)atom * d->dimensions;
    return vector_dot(d->atoms + at, d->anchors + at, d->dimensions) < ANCHOR_COSINE_MIN;
}

void dictionary_rein(dictionary *d, const float *before, float cosine_min)
{
    size_t n = d->dimensions;
    for (uint32_t atom = 0; atom < d->count; atom++) {
        float *now = d->atoms + atom * n;
        const float *then = before + atom * n;
        float cosine = vector_dot(now, then, n);
        if (cosine < cosine_min) {
            vector_add(now, -cosine, then, n);
            vector_normalise(now, n);
            vector_scale(now, sqrtf(1 - cosine_min * cosine_min), n);
            vector_add(now, cosine_min, then, n);
        }
        if (has_wandered(d, atom))
            memcpy(now, then, n * sizeof *now);
    }
}

uint32_t dictionary_settle(dictionary *d)
{
    uint32_t retired = 0;
    for (uint32_t atom = 0; atom < d->count; atom++) {
        if (d->ids[atom] && !has_wandered(d, atom))
            continue;
        retired += d->ids[atom] != 0;
        d->parents[atom] = d->ids[atom];
        d->ids[atom] = d->next_id++;
        size_t at = (size_t)atom * d->dimensions;
        memcpy(d->anchors + at, d->atoms + at, d->dimensions * sizeof *d->atoms);
    }
    return retired;
}

void dictionary_offset_ids(dictionary *d, uint64_t offset)
{
    for (uint32_t atom = 0; atom < d->count; atom++) {
        d->ids[atom] += offset;
        d->parents[atom] += d->parents[atom] ? offset : 0;
    }
}

void dictionary_save(const dictionary *d, sink *s)
{
    put_u64(s, d->next_id);
    put_u32(s, d->count);
    PUT_ARRAY(s, d->atoms, (size_t)d->count * d->dimensions);
    PUT_ARRAY(s, d->anchors, (size_t)d->count * d->dimensions);
    PUT_ARRAY(s, d->usage, d->count);
    PUT_ARRAY(s, d->ids, d->count);
    PUT_ARRAY(s, d->parents, d->count);
}

void dictionary_load(dictionary *d, source *s)
{
    d->next_id = get_u64(s);
    uint32_t count = get_u32(s);
    d->count = source_require(s, count <= ATOMS_MAX) ? count : 0;
    GET_ARRAY(s, d->atoms, (size_t)d->count * d->dimensions);
    GET_ARRAY(s, d->anchors, (size_t)d->count * d->dimensions);
    GET_ARRAY(s, d->usage, d->count);
    GET_ARRAY(s, d->ids, d->count);
    GET_ARRAY(s, d->parents, d->count);
}
