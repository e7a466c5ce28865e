#include "base/hash.h"
#include "base/memory.h"
#include "base/vector.h"
#include "support/suite.h"

#include <math.h>

enum { LONGEST = 300 };
static const size_t lengths[] = {0, 1, 7, 8, 9, 31, 32, 33, 256, LONGEST};

static void best_kernels_match_the_plain_ones(void)
{
    const vector_kernels *best = vector_best(), *plain = &vector_plain;
    rng r = {1};
    for (size_t k = 0; k < COUNT_OF(lengths); k++) {
        size_t n = lengths[k];
        float a[LONGEST] = {0}, b[LONGEST] = {0}, ours[LONGEST] = {0}, theirs[LONGEST] = {0};
        half h[LONGEST] = {0}, plain_h[LONGEST] = {0};
        for (size_t i = 0; i < n; i++) {
            a[i] = rng_normal(&r);
            b[i] = ldexpf(rng_normal(&r), -(int)rng_below(&r, 26));
        }
        best->to_half(h, b, n);
        plain->to_half(plain_h, b, n);
        CU_ASSERT(memcmp(h, plain_h, sizeof h) == 0);
        CU_ASSERT_DOUBLE_EQUAL(best->dot(a, b, n), plain->dot(a, b, n), 1e-4);
        CU_ASSERT_DOUBLE_EQUAL(best->dot_half(a, h, n), plain->dot_half(a, h, n), 1e-4);
        three_dots dots = best->dots_half(h, a, b, n), plain_dots = plain->dots_half(h, a, b, n);
        CU_ASSERT_DOUBLE_EQUAL(dots.own, plain_dots.own, 1e-4);
        CU_ASSERT_DOUBLE_EQUAL(dots.first, plain_dots.first, 1e-4);
        CU_ASSERT_DOUBLE_EQUAL(dots.second, plain_dots.second, 1e-4);
        CU_ASSERT_EQUAL(best->argmax(a, n), plain->argmax(a, n));
        CU_ASSERT_EQUAL(best->peak(a, n), plain->peak(a, n));
        int8_t bytes[LONGEST] = {0}, plain_bytes[LONGEST] = {0};
        best->to_bytes(bytes, 70, a, n);
        plain->to_bytes(plain_bytes, 70, a, n);
        CU_ASSERT(memcmp(bytes, plain_bytes, sizeof bytes) == 0);
        best->from_half(ours, h, n);
        plain->from_half(theirs, h, n);
        best->add(ours, 0.5f, a, n);
        plain->add(theirs, 0.5f, a, n);
        best->add_halves(ours, (float[]){2, -0.25f}, (const half *[]){h, plain_h}, 2, n);
        plain->add_halves(theirs, (float[]){2, -0.25f}, (const half *[]){h, plain_h}, 2, n);
        best->scale(ours, 0.75f, n);
        plain->scale(theirs, 0.75f, n);
        for (size_t i = 0; i < LONGEST; i++)
            CU_ASSERT_DOUBLE_EQUAL(ours[i], theirs[i], 1e-5);
    }
}

static void every_finite_half_survives_a_round_trip(void)
{
    unsigned wrong = 0;
    for (unsigned bits = 0; bits <= UINT16_MAX; bits++) {
        half h = (half)bits, back;
        float value;
        vector_plain.from_half(&value, &h, 1);
        vector_plain.to_half(&back, &value, 1);
        wrong += !isnan(value) && back != h;
    }
    CU_ASSERT_EQUAL(wrong, 0);
    float one;
    vector_plain.from_half(&one, &(half){0x3c00}, 1);
    CU_ASSERT_EQUAL(one, 1);
}

SUITE(CASE(best_kernels_match_the_plain_ones), CASE(every_finite_half_survives_a_round_trip));
