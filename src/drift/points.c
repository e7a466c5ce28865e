#include "drift/points.h"

#include "base/memory.h"

#include <math.h>

enum { N = SPACE_DIMENSIONS, AIM_SCALE = 1 << 14, SQUARE_SHIFT = 3 };

/* In units of 2⁻¹⁵. The square is that of the sum's values after SQUARE_SHIFT, so that it fits 32 bits. */
static int16_t blend_factor(int32_t square)
{
    return (int16_t)MIN((POINT_LENGTH << (15 - SQUARE_SHIFT)) / sqrtf((float)square + 1) + 0.5f, INT16_MAX);
}

static int16_t saturate(int32_t value)
{
    return (int16_t)CLAMP(value, INT16_MIN, INT16_MAX);
}

static void blend(const int8_t *const parts[BLEND_PARTS], const uint8_t weights[BLEND_PARTS], point out)
{
    int16_t sum[N] = {0};
    for (size_t i = 0; i < BLEND_PARTS; i += 2)
        for (size_t d = 0; d < N; d++)
            sum[d] = saturate(sum[d] + saturate(weights[i] * parts[i][d] + weights[i + 1] * parts[i + 1][d]));
    int32_t square = 0;
    for (size_t d = 0; d < N; d++)
        square += (sum[d] >> SQUARE_SHIFT) * (sum[d] >> SQUARE_SHIFT);
    int32_t factor = blend_factor(square);
    for (size_t d = 0; d < N; d++)
        out[d] = (int8_t)CLAMP((sum[d] * factor + (1 << 14)) >> 15, INT8_MIN, INT8_MAX);
}

static void sum(const point *points, const uint16_t *places, size_t count, float scale, float *out)
{
    memset(out, 0, N * sizeof *out);
    for (size_t i = 0; i < count; i++)
        for (size_t d = 0; d < N; d++)
            out[d] += (float)points[places[i]][d];
    vector_scale(out, scale, N);
}

static inline void take_aim(const float *direction, int16_t *aim)
{
    for (size_t d = 0; d < N; d++)
        aim[d] = (int16_t)(direction[d] * AIM_SCALE);
}

static void project(const point *points, size_t count, const float *direction, float scale, float *out)
{
    int16_t aim[N];
    take_aim(direction, aim);
    for (size_t i = 0; i < count; i++) {
        int32_t product = 0;
        for (size_t d = 0; d < N; d++)
            product += aim[d] * (int16_t)points[i][d];
        out[i] = (float)product * (scale / AIM_SCALE);
    }
}

const point_kernels points_plain = {blend, sum, project};

#if HAVE_AVX2
#include <immintrin.h>

enum { WIDE = N / 16 }; /* Registers that a vector fills at 16 bits a value. */

AVX2 static __m256i widen(const int8_t *v, size_t part)
{
    return _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i *)v + part));
}

AVX2 static int32_t total(__m256i eight)
{
    __m128i four = _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256(eight, 1));
    __m128i two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
    return _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_srli_epi64(two, 32)));
}

/* Two parts are interleaved and multiplied at once. Packing puts the values back in order. */
AVX2 static void blend_avx2(const int8_t *const parts[BLEND_PARTS], const uint8_t weights[BLEND_PARTS],
                            point out)
{
    __m256i sums[WIDE] = {0}, squares = {0};
    for (size_t i = 0; i < BLEND_PARTS; i += 2) {
        __m256i both = _mm256_set1_epi16((int16_t)(weights[i] | weights[i + 1] << 8));
        for (size_t k = 0; k < WIDE; k += 2) {
            __m256i a = _mm256_loadu_si256((const __m256i *)parts[i] + k / 2),
                    b = _mm256_loadu_si256((const __m256i *)parts[i + 1] + k / 2);
            sums[k] = _mm256_adds_epi16(sums[k], _mm256_maddubs_epi16(both, _mm256_unpacklo_epi8(a, b)));
            sums[k + 1] =
                _mm256_adds_epi16(sums[k + 1], _mm256_maddubs_epi16(both, _mm256_unpackhi_epi8(a, b)));
        }
    }
    for (size_t k = 0; k < WIDE; k++) {
        __m256i small = _mm256_srai_epi16(sums[k], SQUARE_SHIFT);
        squares = _mm256_add_epi32(squares, _mm256_madd_epi16(small, small));
    }
    __m256i factor = _mm256_set1_epi16(blend_factor(total(squares)));
    for (size_t k = 0; k < WIDE; k += 2)
        _mm256_storeu_si256((__m256i *)out + k / 2,
                            _mm256_packs_epi16(_mm256_mulhrs_epi16(sums[k], factor),
                                               _mm256_mulhrs_epi16(sums[k + 1], factor)));
}

AVX2 static void sum_avx2(const point *points, const uint16_t *places, size_t count, float scale, float *out)
{
    __m256i sums[WIDE] = {0};
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < WIDE; k++)
            sums[k] = _mm256_add_epi16(sums[k], widen(points[places[i]], k));
    int16_t values[N];
    for (size_t k = 0; k < WIDE; k++)
        _mm256_storeu_si256((__m256i *)values + k, sums[k]);
    for (size_t d = 0; d < N; d++)
        out[d] = (float)values[d] * scale;
}

AVX2 static void project_avx2(const point *points, size_t count, const float *direction, float scale,
                              float *out)
{
    int16_t values[N];
    take_aim(direction, values);
    __m256i aim[WIDE];
    for (size_t k = 0; k < WIDE; k++)
        aim[k] = _mm256_loadu_si256((const __m256i *)values + k);
    for (size_t i = 0; i < count; i++) {
        __m256i products = {0};
        for (size_t k = 0; k < WIDE; k++)
            products = _mm256_add_epi32(products, _mm256_madd_epi16(aim[k], widen(points[i], k)));
        out[i] = (float)total(products) * (scale / AIM_SCALE);
    }
}
#endif

const point_kernels *points_best(void)
{
#if HAVE_AVX2
    static const point_kernels avx2 = {blend_avx2, sum_avx2, project_avx2};
    if (vector_best() == &vector_avx2)
        return &avx2;
#endif
    return &points_plain;
}
