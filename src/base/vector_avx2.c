/* Each kernel takes eight values at a time, and leaves the rest to its plain twin. */
#include "base/vector.h"

#if HAVE_AVX2
#include <immintrin.h>

AVX2 static __m256 load_half(const half *v)
{
    return _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)v));
}

AVX2 static float total(const __m256 sums[4])
{
    __m256 eight = _mm256_add_ps(_mm256_add_ps(sums[0], sums[1]), _mm256_add_ps(sums[2], sums[3]));
    __m128 four = _mm_add_ps(_mm256_castps256_ps128(eight), _mm256_extractf128_ps(eight, 1));
    __m128 two = _mm_add_ps(four, _mm_movehl_ps(four, four));
    return _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)));
}

/* Four running sums hide the latency of the multiply-add. */
#define DEFINE_DOT(name, type, load)                                                                     \
    AVX2 static float name(const float *a, const type *b, size_t n)                                      \
    {                                                                                                    \
        __m256 sums[4] = {0};                                                                            \
        size_t i = 0;                                                                                    \
        for (; i + 32 <= n; i += 32)                                                                     \
            for (size_t k = 0; k < 4; k++)                                                               \
                sums[k] = _mm256_fmadd_ps(_mm256_loadu_ps(a + i + 8 * k), load(b + i + 8 * k), sums[k]); \
        for (; i + 8 <= n; i += 8)                                                                       \
            sums[0] = _mm256_fmadd_ps(_mm256_loadu_ps(a + i), load(b + i), sums[0]);                     \
        float sum = total(sums);                                                                         \
        return i < n ? sum + vector_plain.name(a + i, b + i, n - i) : sum;                               \
    }
DEFINE_DOT(dot, float, _mm256_loadu_ps)
DEFINE_DOT(dot_half, half, load_half)

AVX2 static three_dots dots_half(const half *v, const float *first, const float *second, size_t n)
{
    __m256 sums[3][4] = {0};
    size_t i = 0;
    for (; i + 32 <= n; i += 32)
        for (size_t k = 0; k < 4; k++) {
            __m256 eight = load_half(v + i + 8 * k);
            sums[0][k] = _mm256_fmadd_ps(eight, eight, sums[0][k]);
            sums[1][k] = _mm256_fmadd_ps(eight, _mm256_loadu_ps(first + i + 8 * k), sums[1][k]);
            sums[2][k] = _mm256_fmadd_ps(eight, _mm256_loadu_ps(second + i + 8 * k), sums[2][k]);
        }
    three_dots most = {total(sums[0]), total(sums[1]), total(sums[2])};
    if (i == n)
        return most;
    three_dots rest = vector_plain.dots_half(v + i, first + i, second + i, n - i);
    return (three_dots){most.own + rest.own, most.first + rest.first, most.second + rest.second};
}

AVX2 static void add(float *sum, float scale, const float *v, size_t n)
{
    size_t i = 0;
    for (; i + 8 <= n; i += 8)
        _mm256_storeu_ps(sum + i, _mm256_fmadd_ps(_mm256_set1_ps(scale), _mm256_loadu_ps(v + i),
                                                  _mm256_loadu_ps(sum + i)));
    if (i < n)
        vector_plain.add(sum + i, scale, v + i, n - i);
}

/* A stretch of the sum stays in registers while all the rows pass. */
AVX2 static void add_halves(float *sum, const float *scales, const half *const *rows, size_t count, size_t n)
{
    size_t i = 0;
    for (; i + 64 <= n; i += 64) {
        __m256 sums[8];
        for (size_t part = 0; part < 8; part++)
            sums[part] = _mm256_loadu_ps(sum + i + 8 * part);
        for (size_t k = 0; k < count; k++)
            for (size_t part = 0; part < 8; part++)
                sums[part] =
                    _mm256_fmadd_ps(_mm256_set1_ps(scales[k]), load_half(rows[k] + i + 8 * part), sums[part]);
        for (size_t part = 0; part < 8; part++)
            _mm256_storeu_ps(sum + i + 8 * part, sums[part]);
    }
    for (size_t k = 0; i < n && k < count; k++)
        vector_plain.add_halves(sum + i, scales + k, (const half *[]){rows[k] + i}, 1, n - i);
}

AVX2 static void scale_by(float *v, float scale, size_t n)
{
    size_t i = 0;
    for (; i + 8 <= n; i += 8)
        _mm256_storeu_ps(v + i, _mm256_mul_ps(_mm256_set1_ps(scale), _mm256_loadu_ps(v + i)));
    if (i < n)
        vector_plain.scale(v + i, scale, n - i);
}

AVX2 static void from_half(float *out, const half *v, size_t n)
{
    size_t i = 0;
    for (; i + 8 <= n; i += 8)
        _mm256_storeu_ps(out + i, load_half(v + i));
    if (i < n)
        vector_plain.from_half(out + i, v + i, n - i);
}

AVX2 static void to_half(half *out, const float *v, size_t n)
{
    size_t i = 0;
    for (; i + 8 <= n; i += 8)
        _mm_storeu_si128((__m128i *)(out + i),
                         _mm256_cvtps_ph(_mm256_loadu_ps(v + i), _MM_FROUND_TO_NEAREST_INT));
    if (i < n)
        vector_plain.to_half(out + i, v + i, n - i);
}

AVX2 static void to_bytes(int8_t *out, float scale, const float *v, size_t n)
{
    size_t i = 0;
    for (; i + 8 <= n; i += 8) {
        __m256i whole = _mm256_cvtps_epi32(_mm256_mul_ps(_mm256_set1_ps(scale), _mm256_loadu_ps(v + i)));
        __m128i shorts = _mm_packs_epi32(_mm256_castsi256_si128(whole), _mm256_extracti128_si256(whole, 1));
        _mm_storel_epi64((__m128i *)(out + i), _mm_packs_epi16(shorts, shorts));
    }
    if (i < n)
        vector_plain.to_bytes(out + i, scale, v + i, n - i);
}

AVX2 static float peak(const float *v, size_t n)
{
    __m256 most = _mm256_setzero_ps();
    size_t i = 0;
    for (; i + 8 <= n; i += 8)
        most = _mm256_max_ps(most, _mm256_andnot_ps(_mm256_set1_ps(-0.0f), _mm256_loadu_ps(v + i)));
    float lanes[9] = {[8] = vector_plain.peak(v + i, n - i)};
    _mm256_storeu_ps(lanes, most);
    return vector_plain.peak(lanes, 9);
}

/* One pass finds the largest value, and a second its place. Loads past the last whole block overlap it. */
AVX2 static size_t argmax(const float *v, size_t n)
{
    if (n < 32)
        return vector_plain.argmax(v, n);
    __m256 most[4];
    for (size_t k = 0; k < 4; k++)
        most[k] = _mm256_loadu_ps(v + n - 32 + 8 * k);
    for (size_t i = 0; i + 32 <= n; i += 32)
        for (size_t k = 0; k < 4; k++)
            most[k] = _mm256_max_ps(most[k], _mm256_loadu_ps(v + i + 8 * k));
    float lanes[8];
    _mm256_storeu_ps(lanes, _mm256_max_ps(_mm256_max_ps(most[0], most[1]), _mm256_max_ps(most[2], most[3])));
    __m256 largest = _mm256_set1_ps(lanes[vector_plain.argmax(lanes, 8)]);
    for (size_t i = 0; i < n; i += 8) {
        size_t at = i + 8 <= n ? i : n - 8;
        int found = _mm256_movemask_ps(_mm256_cmp_ps(_mm256_loadu_ps(v + at), largest, _CMP_EQ_OQ));
        if (found)
            return at + (size_t)__builtin_ctz((unsigned)found);
    }
    return 0;
}

const vector_kernels vector_avx2 = {"avx2",   dot,       dot_half, dots_half, add,  add_halves,
                                    scale_by, from_half, to_half,  to_bytes,  peak, argmax};
#endif
