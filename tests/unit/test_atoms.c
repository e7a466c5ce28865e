#include "base/hash.h"
#include "base/memory.h"
#include "base/vector.h"
#include "learn/atoms/dictionary.h"
#include "support/suite.h"

#include <math.h>

enum { SIZE = 64, PLANTED = 40, SAMPLES = 2000 };

static float *random_units(rng *r, size_t count, size_t size)
{
    float *rows = NEW(float, count *size);
    for (size_t i = 0; i < count; i++) {
        for (size_t d = 0; d < size; d++)
            rows[i * size + d] = rng_normal(r);
        vector_normalise(rows + i * size, size);
    }
    return rows;
}

static void screened_products_are_near_the_true_ones_on_both_paths(void)
{
    static const uint32_t shapes[][2] = {{1, 1}, {7, 9}, {33, 33}, {100, 256}, {40, 300}};
    rng r = {1};
    for (size_t k = 0; k < COUNT_OF(shapes); k++) {
        uint32_t count = shapes[k][0], size = shapes[k][1];
        float *rows = random_units(&r, count + SCREEN_PROBES, size);
        coder c = coder_new(rows, count, size);
        probe probes[SCREEN_PROBES];
        for (size_t i = 0; i < SCREEN_PROBES; i++)
            screen_probe(&c.screen, rows + i * size, &probes[i]);
        int16_t best[SCREEN_PROBES * 128] = {0}, plain[SCREEN_PROBES * 128] = {0}, some[128];
        screen_best()->all(&c.screen, probes, best);
        screen_plain.all(&c.screen, probes, plain);
        CU_ASSERT(memcmp(best, plain, sizeof best) == 0);
        for (size_t atom = 0; atom < count; atom++)
            CU_ASSERT_DOUBLE_EQUAL(best[atom] / probes[0].scale, vector_dot(rows, rows + atom * size, size),
                                   0.015);

        uint16_t places[128] = {0}, plain_places[128] = {0};
        size_t found = screen_best()->reaching(best, c.screen.padded_count, 1, places);
        CU_ASSERT_EQUAL(found, screen_plain.reaching(best, c.screen.padded_count, 1, plain_places));
        CU_ASSERT(found > 0 && memcmp(places, plain_places, sizeof places) == 0);
        screen_best()->some(&c.screen, probes, places, found, some);
        for (size_t i = 0; i < found; i++)
            CU_ASSERT_EQUAL(some[i], plain[places[i]]);
        coder_free(&c);
        free(rows);
    }
}

static void a_planted_code_is_found(void)
{
    enum { COUNT = 500, WIDE = 256 };
    float *rows = random_units(&(rng){2}, COUNT, WIDE), v[WIDE] = {0}, weights[CODE_SIZE];
    vector_add(v, 0.3f, rows + 499 * WIDE, WIDE);
    vector_add(v, 0.8f, rows + 7 * WIDE, WIDE);
    vector_add(v, 0.5f, rows + 123 * WIDE, WIDE);
    coder c = coder_new(rows, COUNT, WIDE);
    uint16_t atoms[CODE_SIZE];
    coder_code(&c, v, 1, CODE_SIZE, atoms, weights);
    CU_ASSERT(atoms[0] == 7 && atoms[1] == 123 && atoms[2] == 499 && atoms[3] == ATOM_NONE);
    CU_ASSERT_DOUBLE_EQUAL(weights[2], 0.3, 1e-4);
    CU_ASSERT(vector_normalise(v, WIDE) < 1e-4f);
    coder_free(&c);
    free(rows);
}

static void fetch_row(const void *rows, uint32_t number, float *out)
{
    memcpy(out, (const float *)rows + (size_t)number * SIZE, SIZE * sizeof *out);
}

static void a_planted_dictionary_is_recovered(void)
{
    rng r = {3};
    float *truth = random_units(&r, PLANTED, SIZE), *data = random_units(&r, SAMPLES, SIZE);
    uint32_t list[SAMPLES];
    for (uint32_t i = 0; i < SAMPLES; i++) {
        float *v = data + (size_t)(list[i] = i) * SIZE;
        vector_scale(v, 0.1f, SIZE);
        for (int k = 0; k < 3; k++)
            vector_add(v, 0.3f + rng_unit(&r), truth + (size_t)rng_below(&r, PLANTED) * SIZE, SIZE);
        vector_normalise(v, SIZE);
    }
    dictionary d = dictionary_new(SIZE);
    for (uint32_t atom = 0; atom < PLANTED * 3 / 2; atom++)
        dictionary_plant(&d, atom, data + (size_t)atom * SIZE);
    samples s = {fetch_row, data, NEW(uint16_t, SAMPLES * CODE_SIZE), NEW(float, SAMPLES *CODE_SIZE)};
    for (int sweep = 0; sweep < 12; sweep++)
        dictionary_learn(&d, s, list, SAMPLES, 0.1f, NULL);
    unsigned found = 0;
    for (size_t k = 0; k < PLANTED; k++) {
        float best = 0;
        for (size_t atom = 0; atom < d.count; atom++)
            best = fmaxf(best, vector_dot(truth + k * SIZE, d.atoms + atom * SIZE, SIZE));
        found += best > 0.9f;
    }
    CU_ASSERT(found >= PLANTED * 9 / 10);
    CU_ASSERT(dictionary_code(&d, s, list, SAMPLES, NULL) < 0.03);
    dictionary_free(&d);
    free(s.code_atoms);
    free(s.code_weights);
    free(data);
    free(truth);
}

static void an_atom_that_wanders_is_succeeded_and_no_id_returns(void)
{
    dictionary d = dictionary_new(2);
    dictionary_plant(&d, 0, (float[]){1, 0});
    dictionary_settle(&d);
    memcpy(d.atoms, (float[]){0.8f, 0.6f}, 2 * sizeof(float));
    CU_ASSERT(dictionary_settle(&d) == 0 && d.ids[0] == 1);
    memcpy(d.atoms, (float[]){0.28f, 0.96f}, 2 * sizeof(float));
    CU_ASSERT(dictionary_settle(&d) == 1 && d.ids[0] == 2 && d.parents[0] == 1);
    dictionary_plant(&d, 0, (float[]){1, 0});
    dictionary_settle(&d);
    CU_ASSERT(d.ids[0] == 3 && d.parents[0] == 0);
    dictionary_free(&d);
}

SUITE(CASE(screened_products_are_near_the_true_ones_on_both_paths), CASE(a_planted_code_is_found),
      CASE(a_planted_dictionary_is_recovered), CASE(an_atom_that_wanders_is_succeeded_and_no_id_returns));
