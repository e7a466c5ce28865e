#include "drift/basis.h"

#include "base/memory.h"

#include <cblas.h>
#include <math.h>

/* OpenBLAS has LAPACK inside, but no header for it. */
void ssyev_(const char *job, const char *triangle, const int *n, float *a, const int *stride, float *values,
            float *work, const int *work_size, int *info);

enum { N = SPACE_DIMENSIONS, BATCH = 256, LEADING = 16 };
/* As a share of the leading axes' mean variance. In a small model the weaker axes are only noise. */
#define VARIANCE_FLOOR 0.1f

static void find_mean(basis *b, const lexicon *lex, const float *masses)
{
    float v[DIMENSIONS_MAX], mass = 0;
    for (uint32_t term = 0; term < lex->term_count; term++) {
        lexicon_unit_vector(lex, term, v);
        vector_add(b->mean, masses[term], v, b->dimensions);
        mass += masses[term];
    }
    vector_scale(b->mean, mass > 0 ? 1 / mass : 0, b->dimensions);
}

/* Its upper triangle. */
static float *scatter_of(const basis *b, const lexicon *lex, const float *masses)
{
    size_t n = b->dimensions;
    float *scatter = NEW(float, n *n), *rows = NEW(float, BATCH *n);
    for (uint32_t first = 0; first < lex->term_count; first += BATCH) {
        uint32_t count = MIN(BATCH, lex->term_count - first);
        for (uint32_t i = 0; i < count; i++) {
            lexicon_unit_vector(lex, first + i, rows + i * n);
            vector_add(rows + i * n, -1, b->mean, n);
            vector_scale(rows + i * n, sqrtf(masses[first + i]), n);
        }
        cblas_ssyrk(CblasRowMajor, CblasUpper, CblasTrans, (int)n, (int)count, 1, rows, (int)n, 1, scatter,
                    (int)n);
    }
    free(rows);
    return scatter;
}

basis basis_fit(const lexicon *lex, const float *masses)
{
    size_t n = lex->dimensions;
    basis b = {lex->dimensions, NEW(float, N *n), NEW(float, n)};
    find_mean(&b, lex, masses);

    /* Fortran's lower triangle is our upper one. The rows become the components, the weakest first. */
    float *components = scatter_of(&b, lex, masses), variances[DIMENSIONS_MAX], work[4 * DIMENSIONS_MAX];
    int size = (int)n, work_size = COUNT_OF(work), info;
    ssyev_("V", "L", &size, components, &size, variances, work, &work_size, &info);
    float floor = 0;
    for (size_t axis = 0; axis < MIN(LEADING, n); axis++)
        floor += VARIANCE_FLOOR * variances[n - 1 - axis] / LEADING;
    for (size_t axis = 0; axis < MIN(N, n) && info == 0 && floor > 0; axis++)
        vector_add(b.axes + axis * n, sqrtf(floor / (MAX(variances[n - 1 - axis], 0) + floor)),
                   components + (n - 1 - axis) * n, n);
    free(components);
    return b;
}

void basis_free(basis *b)
{
    free(b->axes);
    free(b->mean);
    *b = (basis){0};
}

void basis_place_term(const basis *b, const lexicon *lex, uint32_t term, float *out)
{
    float v[DIMENSIONS_MAX];
    lexicon_unit_vector(lex, term, v);
    vector_add(v, -1, b->mean, b->dimensions);
    for (size_t axis = 0; axis < N; axis++)
        out[axis] = vector_dot(b->axes + axis * b->dimensions, v, b->dimensions);
    vector_normalise(out, N);
}

void basis_place_atoms(const basis *b, const lexicon *lex, float *out)
{
    int n = (int)b->dimensions;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)lex->atom_count, N, n, 1, lex->atoms, n,
                b->axes, n, 0, out, N);
    for (size_t atom = 0; atom < lex->atom_count; atom++)
        vector_normalise(out + atom * N, N);
}

void basis_put(sink *s, const basis *b)
{
    put_u32(s, b->dimensions);
    if (b->dimensions == 0)
        return;
    PUT_ARRAY(s, b->axes, (size_t)N * b->dimensions);
    PUT_ARRAY(s, b->mean, b->dimensions);
}

basis basis_get(source *s)
{
    size_t n = get_u32(s);
    if (n == 0 || !source_require(s, n <= DIMENSIONS_MAX))
        return (basis){0};
    basis b = {(uint32_t)n, NEW(float, N *n), NEW(float, n)};
    GET_ARRAY(s, b.axes, N * n);
    GET_ARRAY(s, b.mean, n);
    source_require(s, isfinite(vector_dot(b.axes, b.axes, N * n) + vector_dot(b.mean, b.mean, n)));
    return b;
}
