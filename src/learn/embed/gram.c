#include "learn/embed/gram.h"

#include "base/memory.h"

#include <cblas.h>
#include <math.h>

/* OpenBLAS has LAPACK inside, but no header for it. */
void spotrf_(const char *triangle, const int *n, float *a, const int *stride, int *info);
void spotri_(const char *triangle, const int *n, float *a, const int *stride, int *info);

enum { PARTS = 8 };

double gram_total(const vocabulary *terms, const pairs *counts)
{
    const float *totals = pairs_totals(counts);
    double total = 0;
    for (uint32_t term = 0; term < terms->count; term++)
        total += terms->kinds[term] & TERM_PHRASE ? 0 : totals[term];
    return MAX(total / WHOLE_COUNT, 1);
}

float gram_weight(float row_total, double total)
{
    return cbrtf(MAX(row_total / WHOLE_COUNT, 1) / (float)sqrt(total));
}

void gram_clear(float *sum)
{
    for (size_t i = 0; i < DIMENSIONS; i++)
        memset(sum + i * DIMENSIONS + i, 0, (DIMENSIONS - i) * sizeof *sum);
}

void gram_add_rows(float *sum, float sign, float *rows, const float *weights, size_t count)
{
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        float root = sqrtf(weights[i]);
        for (size_t d = 0; d < DIMENSIONS; d++)
            rows[used * DIMENSIONS + d] = root * rows[i * DIMENSIONS + d];
        used += root > 0;
    }
    if (used)
        cblas_ssyrk(CblasRowMajor, CblasUpper, CblasTrans, DIMENSIONS, (int)used, sign, rows, DIMENSIONS, 1,
                    sum, DIMENSIONS);
}

static void mirror(float *matrix)
{
    enum { TILE = 8 };
    for (size_t first = 0; first < DIMENSIONS; first += TILE)
        for (size_t i = first; i < DIMENSIONS; i++)
            for (size_t j = first; j < MIN(first + TILE, i); j++)
                matrix[i * DIMENSIONS + j] = matrix[j * DIMENSIONS + i];
}

void gram_collect(float *gram, const float *parts, size_t count)
{
    for (const float *part = parts; part < parts + count * GRAM_SIZE; part += GRAM_SIZE)
        for (size_t at = 0; at < GRAM_SIZE; at += DIMENSIONS + 1)
            vector_add(gram + at, 1, part + at, DIMENSIONS - at / DIMENSIONS);
    mirror(gram);
}

typedef struct {
    const embedding *embedding;
    uint32_t first;
    float *parts;
} inclusion;

static void include_part(void *context, size_t part, unsigned thread)
{
    (void)thread;
    const inclusion *job = context;
    const embedding *e = job->embedding;
    float *rows = NEW(float, BLOCK *DIMENSIONS);
    for (size_t first = job->first + part * BLOCK; first < e->count; first += PARTS * BLOCK) {
        size_t count = MIN(BLOCK, e->count - first);
        vector_from_half(rows, e->vectors + first * DIMENSIONS, count * DIMENSIONS);
        gram_add_rows(job->parts + part * GRAM_SIZE, 1, rows, e->weights + first, count);
    }
    free(rows);
}

void gram_include(embedding *e, uint32_t first, pool *threads)
{
    if (first == 0) {
        memset(e->gram, 0, GRAM_SIZE * sizeof *e->gram);
        e->steps_since_rebuild = e->steps_until_inversion = 0;
    }
    size_t part_count = MIN((e->count - first + BLOCK - 1) / BLOCK, PARTS);
    inclusion job = {e, first, NEW(float, part_count *GRAM_SIZE)};
    pool_run(threads, part_count, include_part, &job);
    gram_collect(e->gram, job.parts, part_count);
    free(job.parts);
}

void gram_invert(const float *gram, float ridge, float *out)
{
    float mean = 0;
    for (size_t at = 0; at < GRAM_SIZE; at += DIMENSIONS + 1)
        mean += gram[at] / DIMENSIONS;
    memcpy(out, gram, GRAM_SIZE * sizeof *out);
    for (size_t at = 0; at < GRAM_SIZE; at += DIMENSIONS + 1)
        out[at] += 0.01f * mean + ridge;
    /* Fortran's lower triangle is our upper one. */
    int n = DIMENSIONS, info;
    spotrf_("L", &n, out, &n, &info);
    if (info == 0)
        spotri_("L", &n, out, &n, &info);
    if (info != 0) /* Rounding has spoilt G. No term moves until it is rebuilt. */
        memset(out, 0, GRAM_SIZE * sizeof *out);
    mirror(out);
}
