/* Pair counts against an exact matrix, and the embedding's steps against finite differences over it. */
#include "base/hash.h"
#include "base/memory.h"
#include "learn/embed/embedding.h"
#include "learn/sketch/packed_run.h"
#include "support/suite.h"

#include <math.h>
#include <stdio.h>

enum { WORDS = 400, ROUND_TOKENS = 3000 };

typedef struct {
    vocabulary terms;
    pairs *counts;
    float (*exact)[WORDS];
    rng random;
} fixture;

/* The vocabulary's counts stay at zero, so no token is thinned. */
static fixture fixture_new(void)
{
    fixture f = {vocabulary_new(), pairs_new(), memory_zeroed(WORDS, sizeof *f.exact), {1}};
    for (unsigned word = 0; word < WORDS; word++) {
        char name[16];
        snprintf(name, sizeof name, "w%u", word);
        vocabulary_add(&f.terms, span_of(name), hash_bytes(span_of(name)), 0);
    }
    return f;
}

static void fixture_free(fixture *f)
{
    vocabulary_free(&f->terms);
    pairs_free(f->counts);
    free(f->exact);
}

static uint64_t add_round(fixture *f, size_t memory_bytes)
{
    uint32_t words[ROUND_TOKENS], phrases[ROUND_TOKENS];
    float added[WORDS] = {0};
    for (size_t i = 0; i < ROUND_TOKENS; i++) {
        words[i] = i % 100 < 2 ? 300 + i % 100 : rng_below(&f->random, rng_below(&f->random, WORDS) + 1);
        phrases[i] = TERM_NONE;
        for (size_t gap = 1; gap <= MIN(i, WINDOW); gap++) {
            float weight = words[i] == words[i - gap] ? 0 : WINDOW_WEIGHTS[gap - 1];
            f->exact[words[i]][words[i - gap]] += weight;
            f->exact[words[i - gap]][words[i]] += weight;
        }
    }
    chunk text = {&(chunk_story){.sentence_count = 1},
                  &(chunk_sentence){.token_count = ROUND_TOKENS},
                  words,
                  phrases,
                  NULL,
                  1,
                  1,
                  ROUND_TOKENS};
    windows w = windows_new(&text, (past_uses){0}, &f->terms, ROUND_TOKENS, 1);
    pairs_add(f->counts, &w, added, NULL);
    windows_free(&w);
    pairs_settle(f->counts, memory_bytes, NULL);
    return pairs_await(f->counts, NULL);
}

static void dense_row(const fixture *f, uint32_t term, float out[WORDS])
{
    sparse_row r = sparse_row_new(WORDS);
    pairs_row(f->counts, term, &r);
    memset(out, 0, WORDS * sizeof *out);
    for (size_t i = 0; i < r.size; i++)
        out[r.columns[i]] = r.counts[i];
    sparse_row_free(&r);
}

static void counts_are_exact_within_the_budget(void)
{
    fixture f = fixture_new();
    for (int round = 0; round < 25; round++)
        CU_ASSERT_EQUAL(add_round(&f, 64 * MIB), 0);
    unsigned wrong = 0;
    for (uint32_t i = 0; i < WORDS; i++) {
        float got[WORDS], total = 0;
        dense_row(&f, i, got);
        for (uint32_t j = 0; j < WORDS; j++) {
            wrong += got[j] != f.exact[i][j];
            total += got[j];
        }
        wrong += total != pairs_totals(f.counts)[i];
    }
    CU_ASSERT_EQUAL(wrong, 0);
    fixture_free(&f);
}

static void decayed_counts_are_unbiased(void)
{
    fixture f = fixture_new();
    for (int round = 0; round < 25; round++) {
        pairs_decay(f.counts, 3);
        vector_scale(f.exact[0], decay_factor(3), (size_t)WORDS * WORDS);
        add_round(&f, 64 * MIB);
    }
    double ours = 0, truth = 0, worst = 0;
    for (uint32_t i = 0; i < WORDS; i++) {
        float got[WORDS];
        dense_row(&f, i, got);
        for (uint32_t j = 0; j < WORDS; j++) {
            ours += got[j];
            truth += f.exact[i][j];
            worst = fmax(worst, fabs((double)got[j] - f.exact[i][j]));
        }
    }
    CU_ASSERT_DOUBLE_EQUAL(ours / truth, 1, 0.003);
    CU_ASSERT(worst < 3);
    CU_ASSERT_DOUBLE_EQUAL(decay_factor(EPOCHS_PER_HALF_LIFE), 0.5, 1e-6);
    fixture_free(&f);
}

static void a_tight_budget_holds_and_keeps_the_strong_pairs(void)
{
    enum { BUDGET = 64 << 10 };
    fixture f = fixture_new();
    uint64_t evicted = 0;
    for (int round = 0; round < 25; round++) {
        evicted += add_round(&f, BUDGET);
        CU_ASSERT(pairs_bytes(f.counts) <= BUDGET);
    }
    float got[WORDS];
    dense_row(&f, 300, got);
    CU_ASSERT(evicted > 0);
    CU_ASSERT_EQUAL(got[301], f.exact[300][301]);
    fixture_free(&f);
}

static void renumbering_drops_the_rows_and_columns_of_leavers(void)
{
    fixture f = fixture_new();
    add_round(&f, 64 * MIB);
    add_round(&f, 64 * MIB);
    uint32_t numbers[WORDS];
    for (uint32_t term = 0; term < WORDS; term++)
        numbers[term] = term % 2 ? term / 2 : TERM_NONE;
    pairs_renumber(f.counts, &(renumbering){numbers, WORDS, WORDS / 2}, NULL);
    unsigned wrong = 0;
    for (uint32_t i = 0; i < WORDS / 2; i++) {
        float got[WORDS];
        dense_row(&f, i, got);
        for (uint32_t j = 0; j < WORDS; j++)
            wrong += got[j] != (j < WORDS / 2 ? f.exact[2 * i + 1][2 * j + 1] : 0);
    }
    CU_ASSERT_EQUAL(wrong, 0);
    fixture_free(&f);
}

static void a_run_keeps_every_column_and_large_counts(void)
{
    static const uint32_t widths[] = {9, 4096, 4097, 65536, 65537, RUN_COLUMNS_MAX};
    static const float counts[] = {1, 6, 7, 127, 255, 256, 4095, 65536, 3e9f};
    for (const uint32_t *width = widths; width < widths + COUNT_OF(widths); width++) {
        sparse_row r = sparse_row_new(*width);
        for (uint32_t i = 0; i < COUNT_OF(counts); i++)
            sparse_row_add(&r, *width - 1 - i, counts[i]);
        sparse_row_take(&r);
        packed_run run = packed_run_new(0, *width, 0, 0);
        packed_run_append(&run, &r, 1);
        packed_run_trim(&run);
        packed_run_read(&run, 0, 1, &r);
        sparse_row_take(&r);
        REQUIRE(r.size == COUNT_OF(counts));
        for (size_t i = 0; i < r.size; i++)
            CU_ASSERT(r.columns[i] == *width - 1 - i && r.counts[i] == counts[i]);
        packed_run_free(&run);
        sparse_row_free(&r);
    }
}

/* The objective of factorisation.c for one word, written out in full. */
static double objective(const fixture *f, const embedding *e, uint32_t i, const float *v)
{
    const float *totals = pairs_totals(f->counts);
    double total = 0, loss = vector_dot(v, v, DIMENSIONS);
    for (uint32_t j = 0; j < WORDS; j++)
        total += totals[j];
    for (uint32_t j = 0; j < WORDS; j++) {
        double product = vector_dot_half(v, e->vectors + (size_t)j * DIMENSIONS, DIMENSIONS);
        double pmi =
            f->exact[i][j] > 0 ? fmax(log(1.8 * f->exact[i][j] * total / totals[i] / totals[j]), 0) : 0;
        double weight = (pmi > 0 ? sqrt((double)f->exact[i][j] / WHOLE_COUNT) : 0) +
                        (double)e->weights[i] * e->weights[j];
        loss += weight * (product - pmi) * (product - pmi);
    }
    return loss;
}

/* The length of the objective's gradient at a word's vector, by finite differences. */
static double slope_at(const fixture *f, const embedding *e, uint32_t word)
{
    float v[DIMENSIONS];
    vector_from_half(v, e->vectors + (size_t)word * DIMENSIONS, DIMENSIONS);
    double squares = 0;
    for (size_t d = 0; d < DIMENSIONS; d++) {
        float at = v[d];
        v[d] = at - 0.01f;
        double lower = objective(f, e, word, v);
        v[d] = at + 0.01f;
        squares += pow((objective(f, e, word, v) - lower) / 0.02, 2);
        v[d] = at;
    }
    return sqrt(squares);
}

static void steps_take_a_word_to_where_the_objective_is_flat(void)
{
    enum { WORD = 20 };
    fixture f = fixture_new();
    for (int round = 0; round < 5; round++)
        add_round(&f, 64 * MIB);
    embedding e = embedding_new();
    embedding_grow(&e, &f.terms, f.counts, 1, NULL);
    uint32_t all[WORDS];
    for (uint32_t term = 0; term < WORDS; term++)
        all[term] = term;
    CU_ASSERT_EQUAL(embedding_step(&e, &f.terms, f.counts, all, WORDS, NULL), 0);
    double before = slope_at(&f, &e, WORD);
    for (int step = 0; step < 10; step++)
        embedding_step(&e, &f.terms, f.counts, all + WORD, 1, NULL);
    CU_ASSERT(slope_at(&f, &e, WORD) < 0.12 * before); /* Vectors have 16 bits, and contexts 8. */
    embedding_free(&e);
    fixture_free(&f);
}

static void the_best_pull_matches_the_plain_one(void)
{
    enum { CONTEXTS = 70 };
    static const size_t lengths[] = {0, 1, 7, 9, 32, 33, CONTEXTS};
    static packed vectors[CONTEXTS];
    rng r = {2};
    uint32_t contexts[CONTEXTS];
    float v[DIMENSIONS], units[CONTEXTS], weights[CONTEXTS], targets[CONTEXTS];
    for (uint32_t j = 0; j < CONTEXTS; j++) {
        half stored[DIMENSIONS];
        for (size_t d = 0; d < DIMENSIONS; d++)
            v[d] = rng_normal(&r) / 8;
        vector_to_half(stored, v, DIMENSIONS);
        units[j] = pack(&vectors[j], stored);
        contexts[j] = CONTEXTS - 1 - j;
        weights[j] = 3 * rng_unit(&r);
        targets[j] = 5 * rng_unit(&r);
    }
    for (size_t k = 0; k < COUNT_OF(lengths); k++) {
        float best[DIMENSIONS] = {0}, plain[DIMENSIONS] = {0};
        attraction a = {contexts, weights, targets, units, lengths[k]};
        sparse_gradient_best()(best, v, vectors, a);
        sparse_gradient_plain(plain, v, vectors, a);
        vector_add(best, -1, plain, DIMENSIONS);
        CU_ASSERT(vector_normalise(best, DIMENSIONS) <= 0.005f * vector_normalise(plain, DIMENSIONS));
    }
}

SUITE(CASE(counts_are_exact_within_the_budget), CASE(decayed_counts_are_unbiased),
      CASE(a_tight_budget_holds_and_keeps_the_strong_pairs),
      CASE(renumbering_drops_the_rows_and_columns_of_leavers),
      CASE(a_run_keeps_every_column_and_large_counts), CASE(steps_take_a_word_to_where_the_objective_is_flat),
      CASE(the_best_pull_matches_the_plain_one));
