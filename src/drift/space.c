#include "drift/space.h"

#include "base/hash.h"
#include "base/memory.h"

#include <math.h>

#define SMOOTHING 1e-3f  /* The relative frequency at which a word tells half. */
#define TRUSTED_USES 5.f /* The count at which its vector is half trusted. */
#define TELLING_WEIGHT 0.3f
#define BYTE_SCALE 300.f /* Few coordinates of a unit vector pass 127 / 300. */
#define LANDMARK_SHARE 3e-6f
#define LANDMARK_COUNT_MIN 20.f
#define RENEWED_MAX 0.5f

enum { N = SPACE_DIMENSIONS, BLOCKS = 16, BATCH = 256, CENTRE_TERMS = 4096 };

/* 1 / √rank, on a scale that keeps their sum within a byte. */
static const float NEARNESS[CONTEXT_SIZE] = {70, 49, 40, 35, 31, 29};

static float weight_of(const lexicon *lex, uint32_t term)
{
    float count = lex->counts[term];
    if (lex->kinds[term] & (TERM_PHRASE | TERM_NUMBER) || !(count > 0))
        return 0;
    return SMOOTHING / (SMOOTHING + count / (float)lex->tokens) * count / (count + TRUSTED_USES);
}

/* Returns each term's part in the mean context, for the caller to free. */
static float *weigh_terms(space *s)
{
    const lexicon *lex = s->lex;
    float *masses = NEW(float, lex->term_count);
    double weighed = 0, uses = 0;
    RESIZE(s->weights, lex->term_count);
    for (uint32_t t = 0; t < lex->term_count; t++) {
        float weight = s->weights[t] = weight_of(lex, t);
        masses[t] = lex->counts[t] * weight * weight;
        weighed += lex->counts[t] * weight;
        uses += weight > 0 ? lex->counts[t] : 0;
    }
    /* In a small vocabulary every word is frequent. */
    s->telling_weight = CLAMP((float)(0.7 * weighed / MAX(uses, 1)), 1e-6f, TELLING_WEIGHT);
    return masses;
}

static void list_landmarks(space *s)
{
    RESIZE(s->landmarks, s->lex->term_count + 1);
    s->landmark_count = 0;
    float count_min = MAX((float)s->lex->tokens * LANDMARK_SHARE, LANDMARK_COUNT_MIN);
    for (uint32_t t = 0; t < s->lex->term_count; t++) {
        s->landmarks[s->landmark_count] = t;
        s->landmark_count += (s->lex->counts[t] >= count_min) & (s->weights[t] >= s->telling_weight);
    }
    RESIZE(s->landmark_rows, s->landmark_count);
    for (uint32_t i = 0; i < s->landmark_count; i++)
        memcpy(s->landmark_rows[i], s->rows[s->landmarks[i]], sizeof(point));
}

static void drop_rows(space *s)
{
    free(s->rows);
    free(s->row_prints);
    s->row_capacity = s->lex->term_count + s->lex->term_count / 8;
    s->rows = memory_for_random_reads(s->row_capacity, sizeof *s->rows);
    s->row_prints = NEW(uint64_t, s->row_capacity);
}

static void refresh_rows(void *context, size_t block, unsigned thread)
{
    (void)thread;
    const space *s = context;
    const lexicon *lex = s->lex;
    for (size_t t = lex->term_count * block / BLOCKS; t < lex->term_count * (block + 1) / BLOCKS; t++) {
        span vector = {(const char *)lexicon_vector(lex, t), lex->dimensions * sizeof(half)};
        uint64_t print = s->weights[t] > 0 ? hash_bytes(vector) | 1 : 2;
        if (print == s->row_prints[t])
            continue;
        float v[N] = {0};
        if (s->weights[t] > 0)
            basis_place_term(&s->basis, lex, t, v);
        vector_to_bytes(s->rows[t], BYTE_SCALE, v, N);
        s->row_prints[t] = print;
    }
}

/* From a sample of the terms, drawn by their masses. */
static void find_centre(space *s, const float *masses)
{
    double mass = 0, passed = 0;
    for (uint32_t t = 0; t < s->lex->term_count; t++)
        mass += masses[t];
    int32_t sum[N] = {0};
    for (uint32_t t = 0, drawn = 0; t < s->lex->term_count && mass > 0; t++) {
        passed += masses[t];
        for (uint32_t due = (uint32_t)(passed / mass * CENTRE_TERMS); drawn < due; drawn++)
            for (size_t d = 0; d < N; d++)
                sum[d] += s->rows[t][d];
    }
    for (size_t d = 0; d < N; d++)
        s->off_centre[d] = (int8_t)lrintf((float)-sum[d] / CENTRE_TERMS);
}

bool space_update(space *s, const lexicon *lex, uint32_t new_tokens, pool *threads)
{
    s->lex = lex;
    float *masses = weigh_terms(s);
    s->renewed += (float)(new_tokens / MAX(lex->tokens, 1));
    bool is_stale = s->renewed >= RENEWED_MAX || s->basis.dimensions != lex->dimensions;
    if (is_stale) {
        basis_free(&s->basis);
        s->basis = basis_fit(lex, masses);
        s->renewed = 0;
    }
    if (is_stale || lex->term_count > s->row_capacity)
        drop_rows(s);
    pool_run(threads, BLOCKS, refresh_rows, s);
    find_centre(s, masses);
    list_landmarks(s);
    RESIZE(s->atoms, lex->atom_count);
    basis_place_atoms(&s->basis, lex, s->atoms[0]);
    free(masses);
    return is_stale;
}

void space_free(space *s)
{
    basis_free(&s->basis);
    free(s->weights);
    free(s->rows);
    free(s->row_prints);
    free(s->atoms);
    free(s->landmarks);
    free(s->landmark_rows);
    *s = (space){0};
}

size_t space_bytes(const space *s)
{
    size_t term_bytes = sizeof *s->weights + sizeof *s->landmarks + sizeof *s->row_prints + sizeof *s->rows;
    return s->lex->term_count * term_bytes / 8 * 9 + s->landmark_count * sizeof(point) +
           s->lex->atom_count * sizeof *s->atoms;
}

void space_embed(const space *s, const sighting *u, point out)
{
    const int8_t *parts[BLEND_PARTS];
    uint8_t weights[BLEND_PARTS] = {0};
    for (size_t i = 0; i < BLEND_PARTS; i++)
        parts[i] = s->off_centre;
    for (size_t i = 0; i < CONTEXT_SIZE && u->context[i] != TERM_NONE; i++) {
        parts[i] = s->rows[u->context[i]];
        weights[i] = (uint8_t)(NEARNESS[i] * s->weights[u->context[i]] + 0.9f);
        weights[CONTEXT_SIZE] += weights[i];
    }
    points_best()->blend(parts, weights, out);
}

void space_find_nearest(const space *s, const float *direction, ranking *best)
{
    float products[BATCH];
    for (uint32_t first = 0; first < s->landmark_count; first += BATCH) {
        uint32_t count = MIN(BATCH, s->landmark_count - first);
        points_best()->project(s->landmark_rows + first, count, direction, 1, products);
        for (uint32_t i = 0; i < count; i++)
            ranking_offer(best, s->landmarks[first + i], products[i]);
    }
}

void space_prefetch(const space *s, const sighting *u)
{
    for (size_t i = 0; i < CONTEXT_SIZE && u->context[i] != TERM_NONE; i++)
        for (size_t at = 0; at < N; at += CACHE_LINE_BYTES)
            __builtin_prefetch(s->rows[u->context[i]] + at);
}

void space_embed_cues(const space *s, const ranked *cues, size_t count, float *out)
{
    memset(out, 0, N * sizeof *out);
    for (const ranked *cue = cues; cue < cues + count; cue++)
        for (size_t d = 0; d < N; d++)
            out[d] += cue->score * (float)(s->rows[cue->id][d] + s->off_centre[d]);
    vector_normalise(out, N);
}

void space_put(sink *out, const space *s)
{
    basis_put(out, &s->basis);
    put_f32(out, s->renewed);
}

space space_get(source *in)
{
    space s = {.basis = basis_get(in)};
    s.renewed = get_f32(in);
    source_require(in, s.renewed >= 0);
    return s;
}
