/* Khodak et al. fit the map by regression on the contexts of frequent words, which takes a pass over the
 * text. Here it has a closed form. In the model that the embedding is fitted to, a word c stands near w with
 * a probability in proportion to p(c) exp(2 v_w · v_c). With the v_c taken as Gaussian, of mean m and
 * covariance S, the mean context of w is m + 2 S v_w (Theorem 1 of Arora et al., TACL 2018), so the map is
 * the inverse of S. It needs only the lexicon, and so is never stale. Words are weighted by smooth inverse
 * frequency. */
#include "learn/model/alacarte.h"

#include "base/hash.h"
#include "base/memory.h"

#include <cblas.h>
#include <math.h>

/* OpenBLAS has LAPACK inside, but no header for it. */
void spotrf_(const char *triangle, const int *n, float *a, const int *stride, int *info);

enum { REACH = 10, FITTED_WORDS = 8000, BATCH_ROWS = 256 };
static const double SMOOTHING = 1e-3; /* A word of this relative frequency weighs a half. */
static const float RIDGE = 0.1f;      /* Of the mean variance. */

struct alacarte {
    const lexicon *lex;
    float mean[DIMENSIONS_MAX];
    float *factor; /* Cholesky's, of the covariance. NULL if the words do not vary. */
};

static float weight_of(const lexicon *lex, uint32_t word)
{
    return (float)(SMOOTHING / (SMOOTHING + lex->counts[word] / MAX(lex->tokens, 1)));
}

/* A word's part of all contexts. */
static float mass_of(const lexicon *lex, uint32_t word)
{
    return lex->kinds[word] & TERM_PHRASE ? 0 : lex->counts[word] * weight_of(lex, word);
}

static float find_mean(const lexicon *lex, float *mean)
{
    float v[DIMENSIONS_MAX], total = 0;
    for (uint32_t word = 0; word < lex->term_count; word++) {
        vector_from_half(v, lexicon_vector(lex, word), lex->dimensions);
        vector_add(mean, mass_of(lex, word), v, lex->dimensions);
        total += mass_of(lex, word);
    }
    vector_scale(mean, total > 0 ? 1 / total : 0, lex->dimensions);
    return total;
}

/* From a threshold sample of the words, drawn by their hashes. Fills the upper triangle. */
static void find_covariance(const lexicon *lex, const float *mean, float total, float *covariance)
{
    int n = (int)lex->dimensions, used = 0;
    float *rows = NEW(float, (size_t)BATCH_ROWS * lex->dimensions), threshold = total / FITTED_WORDS;
    for (uint32_t word = 0; word < lex->term_count; word++) {
        if (mass_of(lex, word) > hash_unit(lex->hashes[word]) * threshold) {
            float *row = rows + (size_t)used++ * lex->dimensions;
            vector_from_half(row, lexicon_vector(lex, word), lex->dimensions);
            vector_add(row, -1, mean, lex->dimensions);
            vector_scale(row, sqrtf(fmaxf(mass_of(lex, word), threshold) / total), lex->dimensions);
        }
        if (used == BATCH_ROWS || word + 1 == lex->term_count) {
            cblas_ssyrk(CblasRowMajor, CblasUpper, CblasTrans, n, used, 1, rows, n, 1, covariance, n);
            used = 0;
        }
    }
    free(rows);
}

alacarte *alacarte_new(const lexicon *lex)
{
    alacarte *a = NEW(alacarte, 1);
    size_t n = lex->dimensions;
    a->lex = lex;
    a->factor = NEW(float, n *n);
    find_covariance(lex, a->mean, find_mean(lex, a->mean), a->factor);
    float variance = 0;
    for (size_t i = 0; i < n; i++)
        variance += a->factor[i * n + i] / (float)n;
    for (size_t i = 0; i < n; i++)
        a->factor[i * n + i] += RIDGE * variance;
    int size = (int)n, failed;
    spotrf_("L", &size, a->factor, &size, &failed); /* Fortran's lower triangle is our upper. */
    if (failed) {
        free(a->factor);
        a->factor = NULL;
    }
    return a;
}

void alacarte_free(alacarte *a)
{
    if (a)
        free(a->factor);
    free(a);
}

void context_sum_add(context_sum *contexts, const lexicon *lex, const tokenized_text *words, uint32_t first,
                     uint32_t count)
{
    float v[DIMENSIONS_MAX];
    for (uint32_t at = first - MIN(first, REACH); at < MIN(first + count + REACH, words->token_count); at++) {
        uint32_t word = lexicon_find_hash(lex, words->tokens[at].hash);
        bool is_itself = count == 1 ? words->tokens[at].hash == words->tokens[first].hash
                                    : at >= first && at < first + count;
        if (word == TERM_NONE || is_itself)
            continue;
        vector_from_half(v, lexicon_vector(lex, word), lex->dimensions);
        vector_add(contexts->sum, weight_of(lex, word), v, lex->dimensions);
        contexts->weight += weight_of(lex, word);
    }
}

bool alacarte_induce(const alacarte *a, const context_sum *contexts, float *out)
{
    size_t n = a->lex->dimensions;
    memset(out, 0, n * sizeof *out);
    if (!a->factor || !(contexts->weight > 0))
        return false;
    vector_add(out, 1 / contexts->weight, contexts->sum, n);
    vector_add(out, -1, a->mean, n);
    cblas_strsv(CblasRowMajor, CblasUpper, CblasTrans, CblasNonUnit, (int)n, a->factor, (int)n, out, 1);
    cblas_strsv(CblasRowMajor, CblasUpper, CblasNoTrans, CblasNonUnit, (int)n, a->factor, (int)n, out, 1);
    lexicon_undo_centring(a->lex, out);
    return true;
}
