#include "learn/atoms/sparse_coder.h"

#include "base/memory.h"
#include "base/ranking.h"
#include "base/vector.h"

#include <assert.h>
#include <string.h>

enum { LANES = 16 };
static const float WEIGHT_MIN = 0.02f;

/* The atoms in use, as a QR factorisation: atom k is Σ_i r[i][k] · q[i]. */
typedef struct {
    size_t size;
    uint16_t atoms[PURSUIT_MAX];
    float r[PURSUIT_MAX][PURSUIT_MAX], along[PURSUIT_MAX], weights[PURSUIT_MAX];
    float q[PURSUIT_MAX][SCREEN_DIMENSIONS_MAX];
} pursuit;

coder coder_new(const float *rows, uint32_t count, uint32_t dimensions)
{
    coder c = {rows, screen_new(count, dimensions)};
    for (uint32_t atom = 0; atom < count; atom++)
        screen_set(&c.screen, atom, rows + (size_t)atom * dimensions);
    return c;
}

void coder_free(coder *c)
{
    screen_free(&c->screen);
}

/* The least of the lanes' maxima is a cheap bar that about 50 atoms clear. */
static size_t shortlist(const screen *s, const int16_t *products, uint16_t *atoms)
{
    int16_t most[LANES] = {0}, bar = INT16_MAX;
    for (size_t first = 0; first < s->padded_count; first += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            most[lane] = MAX(most[lane], products[first + lane]);
    for (size_t lane = 0; lane < LANES; lane++)
        bar = MIN(bar, most[lane]);
    size_t count =
        screen_best()->reaching(products, s->padded_count, s->count < 8 * LANES ? INT16_MIN : bar, atoms);
    while (count > 0 && atoms[count - 1] >= s->count)
        count--;
    return count;
}

/* Takes the atom in, unless it adds nothing or would turn a weight negative. */
static bool try_atom(pursuit *p, const coder *c, uint16_t atom, float *residual)
{
    size_t k = p->size, n = c->screen.dimensions;
    float *q = memcpy(p->q[k], c->rows + atom * n, n * sizeof *q), weights[PURSUIT_MAX];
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

/* `fits` holds the probe's product with every atom. It and the probe are used up. */
static void pursue(pursuit *p, const coder *c, float *residual, probe *aim, int16_t *fits, uint16_t *list,
                   size_t size)
{
    size_t listed = shortlist(&c->screen, fits, list);
    for (size_t i = 0; i < listed; i++)
        fits[i] = fits[list[i]];
    for (p->size = 0; p->size < size && listed > 0;) {
        int16_t most = INT16_MIN;
        for (size_t i = 0; i < listed; i++)
            most = MAX(most, fits[i]);
        if (!((float)most > WEIGHT_MIN * aim->scale))
            break;
        size_t best = 0;
        while (fits[best] != most)
            best++;
        bool taken = try_atom(p, c, list[best], residual);
        list[best] = list[--listed];
        fits[best] = fits[listed];
        if (taken && p->size < size) {
            screen_probe(&c->screen, residual, aim);
            screen_best()->some(&c->screen, aim, list, listed, fits);
        }
    }
}

static void write_code(const pursuit *p, size_t size, uint16_t *atoms, float *weights)
{
    ranked code[PURSUIT_MAX];
    ranking heaviest = {code, size, 0};
    for (size_t k = 0; k < p->size; k++)
        ranking_offer(&heaviest, p->atoms[k], p->weights[k]);
    for (size_t k = 0; k < size; k++) {
        atoms[k] = k < heaviest.count ? (uint16_t)code[k].id : ATOM_NONE;
        weights[k] = k < heaviest.count ? code[k].score : 0;
    }
}

void coder_code(const coder *c, float *vectors, size_t count, size_t size, uint16_t *atoms, float *weights)
{
    assert(size <= PURSUIT_MAX);
    const screen *s = &c->screen;
    int16_t *products = NEW(int16_t, SCREEN_PROBES * s->padded_count);
    uint16_t *list = NEW(uint16_t, s->padded_count);
    probe probes[SCREEN_PROBES];
    pursuit p;
    for (size_t i = 0; i < count; i++) {
        size_t lane = i % SCREEN_PROBES;
        if (lane == 0) {
            for (size_t k = 0; k < SCREEN_PROBES; k++)
                screen_probe(s, vectors + MIN(i + k, count - 1) * s->dimensions, &probes[k]);
            screen_best()->all(s, probes, products);
        }
        pursue(&p, c, vectors + i * s->dimensions, &probes[lane], products + lane * s->padded_count, list,
               size);
        write_code(&p, size, atoms + i * size, weights + i * size);
    }
    free(products);
    free(list);
}
