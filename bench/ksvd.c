/* Batch k-SVD (Aharon et al. 2006), with the Batch-OMP and the one power step for each atom of Rubinstein et
 * al. (2008). Weights take either sign. It is the reference for the online dictionary, behind the interface
 * of coding_job.h. */
#include "base/vector.h"
#include "coding_job.h"

#include <math.h>
#include <string.h>

enum { BLOCK = 256 };

typedef struct {
    size_t dimensions, vector_count, atom_count;
    float *vectors, *atoms, *gram, *residuals;
    code *codes;
} problem;

/* Solves L Lᵀ x = b. */
static void solve(float lower[CODE_SIZE][CODE_SIZE], const float *b, float *x, size_t size)
{
    for (size_t i = 0; i < size; i++)
        x[i] = (b[i] - vector_dot(lower[i], x, i)) / lower[i][i];
    for (size_t i = size; i-- > 0;) {
        for (size_t j = i + 1; j < size; j++)
            x[i] -= lower[j][i] * x[j];
        x[i] /= lower[i][i];
    }
}

static uint32_t largest(const float *v, size_t n)
{
    float peak = vector_peak(v, n);
    size_t place = 0;
    while (place + 1 < n && fabsf(v[place]) != peak)
        place++;
    return (uint32_t)place;
}

/* `products` are the vector's with every atom, and `left` is room for the residual's. */
static code pursue(const problem *p, const float *products, float *left)
{
    size_t n = p->atom_count;
    code c = {0};
    float lower[CODE_SIZE][CODE_SIZE], chosen_products[CODE_SIZE];
    for (size_t k = 0; k < CODE_SIZE; k++) {
        memcpy(left, products, n * sizeof *left);
        for (size_t i = 0; i < k; i++)
            vector_add(left, -c.weights[i], p->gram + c.atoms[i] * n, n);
        uint32_t atom = largest(left, n);
        for (size_t i = 0; i < k; i++)
            lower[k][i] = (p->gram[c.atoms[i] * n + atom] - vector_dot(lower[i], lower[k], i)) / lower[i][i];
        float novelty = 1 - vector_dot(lower[k], lower[k], k);
        if (novelty < 1e-4f)
            break;
        lower[k][k] = sqrtf(novelty);
        c.atoms[k] = atom;
        chosen_products[k] = products[atom];
        solve(lower, chosen_products, c.weights, k + 1);
    }
    return c;
}

static void multiply_by_atoms(const problem *p, const float *rows, size_t count, float *out)
{
    int n = (int)p->atom_count, d = (int)p->dimensions;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)count, n, d, 1, rows, d, p->atoms, d, 0, out,
                n);
}

static void code_block(void *context, size_t block, unsigned thread)
{
    (void)thread;
    const problem *p = context;
    size_t d = p->dimensions, first = block * BLOCK, count = MIN(BLOCK, p->vector_count - first);
    float *products = NEW(float, (count + 1) * p->atom_count), *left = products + count * p->atom_count;
    multiply_by_atoms(p, p->vectors + first * d, count, products);
    for (size_t i = first; i < first + count; i++) {
        code c = p->codes[i] = pursue(p, products + (i - first) * p->atom_count, left);
        float *residual = memcpy(p->residuals + i * d, p->vectors + i * d, d * sizeof *residual);
        for (size_t k = 0; k < CODE_SIZE; k++)
            vector_add(residual, -c.weights[k], p->atoms + c.atoms[k] * d, d);
    }
    free(products);
}

static void code_all(problem *p, pool *threads)
{
    multiply_by_atoms(p, p->atoms, p->atom_count, p->gram);
    pool_run(threads, (p->vector_count + BLOCK - 1) / BLOCK, code_block, p);
}

/* An atom's uses are a chain through `next`. Use u is place u % CODE_SIZE of code u / CODE_SIZE. */
static const size_t CHAIN_END = SIZE_MAX;

static void refit_atom(const problem *p, float *atom, size_t first_use, const size_t *next)
{
    size_t d = p->dimensions;
    float fitted[SCREEN_DIMENSIONS_MAX] = {0};
    for (size_t u = first_use; u != CHAIN_END; u = next[u]) {
        float *residual = p->residuals + u / CODE_SIZE * d;
        float weight = p->codes[u / CODE_SIZE].weights[u % CODE_SIZE];
        vector_add(residual, weight, atom, d);
        vector_add(fitted, weight, residual, d);
    }
    vector_normalise(memcpy(atom, fitted, d * sizeof *atom), d);
    for (size_t u = first_use; u != CHAIN_END; u = next[u]) {
        float *residual = p->residuals + u / CODE_SIZE * d;
        vector_add(residual, -vector_dot(residual, atom, d), atom, d);
    }
}

/* An unused atom becomes the vector that is coded worst. */
static void reseed_atom(const problem *p, float *atom, float *errors)
{
    size_t d = p->dimensions, worst = vector_argmax(errors, p->vector_count);
    errors[worst] = 0;
    vector_normalise(memcpy(atom, p->vectors + worst * d, d * sizeof *atom), d);
}

static void update_atoms(const problem *p)
{
    size_t d = p->dimensions, use_count = p->vector_count * CODE_SIZE;
    size_t *first_uses = NEW(size_t, p->atom_count), *next = NEW(size_t, use_count);
    float *errors = NEW(float, p->vector_count);
    for (size_t i = 0; i < p->vector_count; i++)
        errors[i] = vector_dot(p->residuals + i * d, p->residuals + i * d, d);
    for (size_t atom = 0; atom < p->atom_count; atom++)
        first_uses[atom] = CHAIN_END;
    for (size_t u = 0; u < use_count; u++) {
        const code *c = &p->codes[u / CODE_SIZE];
        if (c->weights[u % CODE_SIZE] != 0) {
            next[u] = first_uses[c->atoms[u % CODE_SIZE]];
            first_uses[c->atoms[u % CODE_SIZE]] = u;
        }
    }
    for (size_t atom = 0; atom < p->atom_count; atom++) {
        if (first_uses[atom] == CHAIN_END)
            reseed_atom(p, p->atoms + atom * d, errors);
        else
            refit_atom(p, p->atoms + atom * d, first_uses[atom], next);
    }
    free(first_uses);
    free(next);
    free(errors);
}

static void learn_and_code(const coding_job *job)
{
    problem p = {job->dimensions, job->vector_count, job->atom_count,
                 job->vectors,    job->atoms,        .codes = job->codes};
    p.gram = memory_zeroed(p.atom_count, p.atom_count * sizeof(float));
    p.residuals = memory_zeroed(p.vector_count, p.dimensions * sizeof(float));
    code_all(&p, job->threads);
    for (unsigned pass = 0; pass < job->passes; pass++) {
        update_atoms(&p);
        code_all(&p, job->threads);
    }
    free(p.gram);
    free(p.residuals);
}

int main(int argc, char **argv)
{
    return coding_main(argc, argv, learn_and_code);
}
