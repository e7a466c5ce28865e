#include "drift/space.h"

#include "base/memory.h"

#include <math.h>

#define SMOOTHING 1e-3f  /* The relative frequency at which a word tells half. */
#define TRUSTED_USES 5.f /* The count at which its vector is half trusted. */
#define BYTE_SCALE 300.f /* Few coordinates of a unit vector pass 127 / 300. */

enum { N = SPACE_DIMENSIONS, BLOCKS = 16, CACHE_LINE_BYTES = 64 };

/* Adds up the runs of N values. This keeps products, but for a little noise. */
static void fold_vector(const float *v, size_t dimensions, float *out)
{
    memset(out, 0, N * sizeof *out);
    for (size_t at = 0; at < dimensions; at += N)
        vector_add(out, 1, v + at, MIN(N, dimensions - at));
}

typedef struct {
    space *space;
    float sums[BLOCKS][N]; /* Of the terms' rows, as often as each stands in a context. */
} rounding;

static void round_block(void *context, size_t block, unsigned thread)
{
    (void)thread;
    rounding *job = context;
    const space *s = job->space;
    const lexicon *lex = s->lex;
    for (size_t t = lex->term_count * block / BLOCKS; t < lex->term_count * (block + 1) / BLOCKS; t++) {
        float whole[DIMENSIONS_MAX], v[N], weight = s->weights[t];
        if (weight == 0)
            continue;
        vector_from_half(whole, lexicon_vector(lex, t), lex->dimensions);
        fold_vector(whole, lex->dimensions, v);
        float length = sqrtf(space_dot(v, v)), scale = length > 0 ? weight / length : 0;
        vector_add(job->sums[block], lex->counts[t] * weight * scale, v, N);
        int8_t *row = s->rows[s->row_of[t]];
        for (size_t d = 0; d < N; d++) {
            int16_t value = (int16_t)(v[d] * scale * BYTE_SCALE + copysignf(0.5f, v[d]));
            row[d] = (int8_t)CLAMP(value, -INT8_MAX, INT8_MAX);
        }
    }
}

static float weight_of(const lexicon *lex, uint32_t term)
{
    float count = lex->counts[term];
    if (lex->kinds[term] & (TERM_PHRASE | TERM_NUMBER) || !(count > 0))
        return 0;
    return SMOOTHING / (SMOOTHING + count / (float)lex->tokens) * count / (count + TRUSTED_USES);
}

void space_update(space *s, const lexicon *lex, pool *threads)
{
    s->lex = lex;
    RESIZE(s->weights, lex->term_count);
    RESIZE(s->row_of, lex->term_count);
    double mass = 0;
    s->row_count = 1;
    for (uint32_t t = 0; t < lex->term_count; t++) {
        float weight = s->weights[t] = weight_of(lex, t);
        s->row_of[t] = weight > 0 ? s->row_count++ : 0;
        mass += lex->counts[t] * weight * weight;
    }
    RESIZE(s->storage, (size_t)s->row_count * N + CACHE_LINE_BYTES);
    s->rows = (void *)(s->storage + -(uintptr_t)s->storage % CACHE_LINE_BYTES);
    memset(s->rows[0], 0, N);
    rounding job = {.space = s};
    pool_run(threads, BLOCKS, round_block, &job);
    memset(s->centre, 0, sizeof s->centre);
    for (size_t block = 0; block < BLOCKS && mass > 0; block++)
        vector_add(s->centre, (float)(BYTE_SCALE / mass), job.sums[block], N);
}

void space_free(space *s)
{
    free(s->weights);
    free(s->row_of);
    free(s->storage);
    *s = (space){0};
}

size_t space_bytes(const space *s)
{
    return s->lex->term_count * (sizeof *s->weights + sizeof *s->row_of) + s->row_count * sizeof *s->rows;
}

__attribute__((always_inline)) static inline void embed_plain(const space *s, const sighting *u,
                                                              float *restrict out)
{
    int16_t sum[N] = {0};
    float weight = 0;
    for (size_t i = 0; i < CONTEXT_SIZE && u->context[i] != TERM_NONE; i++) {
        const int8_t *row = s->rows[s->row_of[u->context[i]]];
        for (size_t d = 0; d < N; d++)
            sum[d] = (int16_t)(sum[d] + row[d]);
        weight += s->weights[u->context[i]];
    }
    for (size_t d = 0; d < N; d++)
        out[d] = (float)sum[d] - weight * s->centre[d];
    float length = sqrtf(space_dot(out, out)), scale = length > 0 ? 1 / length : 0;
    for (size_t d = 0; d < N; d++)
        out[d] *= scale;
}

#if HAVE_AVX2
/* The same code, which the compiler may now widen. */
AVX2 static void embed_avx2(const space *s, const sighting *u, float *restrict out)
{
    embed_plain(s, u, out);
}
#endif

void space_embed(const space *s, const sighting *u, float *out)
{
#if HAVE_AVX2
    if (vector_best() == &vector_avx2) {
        embed_avx2(s, u, out);
        return;
    }
#endif
    embed_plain(s, u, out);
}

void space_prefetch(const space *s, const sighting *u)
{
    for (size_t i = 0; i < CONTEXT_SIZE && u->context[i] != TERM_NONE; i++)
        for (size_t at = 0; at < N; at += CACHE_LINE_BYTES)
            __builtin_prefetch(s->rows[s->row_of[u->context[i]]] + at);
}

void space_embed_cues(const space *s, const ranked *cues, size_t count, float *out)
{
    memset(out, 0, N * sizeof *out);
    for (const ranked *cue = cues; cue < cues + count; cue++) {
        if (s->weights[cue->id] == 0)
            continue;
        const int8_t *row = s->rows[s->row_of[cue->id]];
        float scale = cue->score / s->weights[cue->id];
        for (size_t d = 0; d < N; d++)
            out[d] += scale * (float)row[d] - cue->score * s->centre[d];
    }
    vector_normalise(out, N);
}

void space_embed_atom(const space *s, uint32_t atom, float *out)
{
    fold_vector(lexicon_atom(s->lex, atom), s->lex->dimensions, out);
    vector_normalise(out, N);
}
