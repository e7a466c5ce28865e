#include "atoms/coder.h"

#include "base/memory.h"
#include "base/ranking.h"
#include "base/vector.h"

#include <assert.h>
#include <cblas.h>
#include <math.h>
#include <string.h>

enum { LANES = 16, SHORTLIST_MAX = 48, SPAN_MAX = 1024 };
static const float WEIGHT_MIN = 0.02f;

/* The atoms in use, as a QR factorisation: atom k is Σ_i r[i][k] · q[i]. */
typedef struct {
    size_t size;
    uint16_t atoms[PURSUIT_MAX];
    float r[PURSUIT_MAX][PURSUIT_MAX], along[PURSUIT_MAX], weights[PURSUIT_MAX];
    float q[PURSUIT_MAX][SPAN_MAX];
} pursuit;

/* The least of the lanes' maxima is a cheap bar that about 50 atoms clear. */
static size_t list_best(const float *products, uint32_t count, ranked *out)
{
    float most[LANES] = {0}, bar = INFINITY;
    for (uint32_t first = 0; first + LANES <= count; first += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            most[lane] = MAX(most[lane], products[first + lane]);
    for (size_t lane = 0; lane < LANES; lane++)
        bar = MIN(bar, most[lane]);
    ranking best = {out, SHORTLIST_MAX, 0};
    for (uint32_t atom = 0; atom < count; atom++)
        if (products[atom] >= bar || count <= SHORTLIST_MAX)
            ranking_offer(&best, atom, products[atom]);
    return best.count;
}

/* Takes the atom in, unless it adds nothing or would turn a weight negative. */
static bool try_atom(pursuit *p, atom_set set, uint16_t atom, float *residual)
{
    size_t k = p->size, n = set.dimensions;
    float *q = memcpy(p->q[k], set.rows + atom * n, n * sizeof *q), weights[PURSUIT_MAX];
    for (size_t i = 0; i < k; i++) {
        p->r[i][k] = vector_dot(p->q[i], q, n);
        vector_add(q, -p->r[i][k], p->q[i], n);
    }
    if ((p->r[k][k] = vector_normalise(q, n)) < 0.1f)
        return false;
    p->along[k] = vector_dot(q, residual, n);
    for (size_t i = k + 1; i-- > 0;) {
        weights[i] = p->along[i];
        for (size_t j = i + 1; j <= k; j++)
            weights[i] -= p->r[i][j] * weights[j];
        if (!((weights[i] /= p->r[i][i]) > 0))
            return false;
    }
    vector_add(residual, -p->along[k], q, n);
    memcpy(p->weights, weights, (k + 1) * sizeof *weights);
    p->atoms[p->size++] = atom;
    return true;
}

static void pursue(pursuit *p, atom_set set, float *residual, const float *products, size_t size)
{
    ranked list[SHORTLIST_MAX];
    float fits[SHORTLIST_MAX];
    size_t listed = list_best(products, set.count, list);
    for (size_t i = 0; i < listed; i++)
        fits[i] = list[i].score;
    for (p->size = 0; p->size < size && listed > 0;) {
        size_t best = vector_argmax(fits, listed);
        if (!(fits[best] > WEIGHT_MIN))
            break;
        bool taken = try_atom(p, set, (uint16_t)list[best].id, residual);
        list[best] = list[--listed];
        fits[best] = fits[listed];
        for (size_t i = 0; i < listed && taken && p->size < size; i++)
            fits[i] = vector_dot(set.rows + (size_t)list[i].id * set.dimensions, residual, set.dimensions);
    }
}

void coder_code(atom_set set, float *vectors, size_t count, size_t size, uint16_t *atoms, float *weights,
                float *scratch)
{
    assert(count <= CODER_BLOCK && size <= PURSUIT_MAX && set.dimensions <= SPAN_MAX);
    int n = (int)set.dimensions;
    if (count && set.count)
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)count, (int)set.count, n, 1, vectors, n,
                    set.rows, n, 0, scratch, (int)set.count);
    pursuit p;
    for (size_t i = 0; i < count; i++) {
        pursue(&p, set, vectors + i * set.dimensions, scratch + i * set.count, size);
        ranked code[PURSUIT_MAX];
        ranking heaviest = {code, size, 0};
        for (size_t k = 0; k < p.size; k++)
            ranking_offer(&heaviest, p.atoms[k], p.weights[k]);
        for (size_t k = 0; k < size; k++) {
            atoms[i * size + k] = k < heaviest.count ? (uint16_t)code[k].id : ATOM_NONE;
            weights[i * size + k] = k < heaviest.count ? code[k].score : 0;
        }
    }
}
