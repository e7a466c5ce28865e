#include "learn/embed/sparse_gradient.h"

#include "base/memory.h"

#include <math.h>

enum { HALF = DIMENSIONS / 2 };

float pack(packed *out, const half *v)
{
    float values[DIMENSIONS];
    int8_t low[HALF], high[HALF];
    vector_from_half(values, v, DIMENSIONS);
    float step = fmaxf(vector_peak(values, DIMENSIONS), 1e-6f) / 126;
    vector_to_bytes(low, 1 / step, values + HALF, HALF);
    for (size_t d = 0; d < HALF; d++) /* The low byte will be read as a fraction of the high one. */
        values[d] -= (float)(uint8_t)low[d] * (step / 256);
    vector_to_bytes(high, 1 / step, values, HALF);
    for (size_t d = 0; d < HALF; d++)
        out->cells[d] = (int16_t)(high[d] * 256 + (uint8_t)low[d]);
    return step / 256;
}

void sparse_gradient_plain(float *gradient, const float *v, const packed *vectors, attraction a)
{
    for (size_t j = 0; j < a.count; j++) {
        const int16_t *cells = vectors[a.contexts[j]].cells;
        float context[DIMENSIONS], unit = a.units[a.contexts[j]];
        for (size_t d = 0; d < HALF; d++) {
            context[d] = cells[d];
            context[HALF + d] = (int16_t)((uint16_t)cells[d] << 8);
        }
        float force = a.targets[j] - a.weights[j] * unit * vector_dot(v, context, DIMENSIONS);
        vector_add(gradient, force * unit, context, DIMENSIONS);
    }
}

#if HAVE_AVX2
#include <immintrin.h>

enum { GROUP = 32, OWN_LENGTH = 2000 }; /* 2,000 · 16 · 32,768 fits 31 bits. */

AVX2 static __m256i load(const int16_t *cells)
{
    return _mm256_loadu_si256((const __m256i *)cells);
}

/* The products of eight contexts with the word's own vector. */
AVX2 static __m256 dots_of(const int16_t *own, const int16_t *const rows[8])
{
    __m256i sums[8] = {0};
#pragma GCC unroll 1
    for (size_t d = 0; d < HALF; d += 16) {
        __m256i high = load(own + d), low = load(own + HALF + d);
        for (size_t k = 0; k < 8; k++) {
            __m256i cells = load(rows[k] + d);
            sums[k] = _mm256_add_epi32(sums[k],
                                       _mm256_add_epi32(_mm256_madd_epi16(cells, high),
                                                        _mm256_madd_epi16(_mm256_slli_epi16(cells, 8), low)));
        }
    }
    __m256i first =
        _mm256_hadd_epi32(_mm256_hadd_epi32(sums[0], sums[1]), _mm256_hadd_epi32(sums[2], sums[3]));
    __m256i last =
        _mm256_hadd_epi32(_mm256_hadd_epi32(sums[4], sums[5]), _mm256_hadd_epi32(sums[6], sums[7]));
    return _mm256_cvtepi32_ps(_mm256_add_epi32(_mm256_permute2x128_si256(first, last, 0x20),
                                               _mm256_permute2x128_si256(first, last, 0x31)));
}

/* Sums in 16 bits. The forces are scaled to add up to just under 1, so that no sum can overflow. */
AVX2 static void add_group(float *gradient, const int16_t *const *rows, const int16_t *const *next,
                           const float *forces, float force_sum, size_t count)
{
    float scale = 32000 / force_sum;
    uint32_t shares[GROUP];
    for (size_t k = 0; k < GROUP; k++)
        shares[k] = (uint16_t)(int32_t)(forces[k] * scale) * 0x10001u;
    for (size_t d = 0; d < HALF; d += 64) {
        __m256i sums[2][4] = {0};
        for (size_t k = 0; k < count; k++) {
            __builtin_prefetch(next[k] + d);
            __builtin_prefetch(next[k] + d + 32);
            __m256i share = _mm256_set1_epi32((int)shares[k]);
            for (size_t i = 0; i < 4; i++) {
                __m256i cells = load(rows[k] + d + 16 * i);
                sums[0][i] = _mm256_add_epi16(sums[0][i], _mm256_mulhrs_epi16(cells, share));
                sums[1][i] =
                    _mm256_add_epi16(sums[1][i], _mm256_mulhrs_epi16(_mm256_slli_epi16(cells, 8), share));
            }
        }
        for (size_t i = 0; i < 16; i++) {
            __m256i both = sums[i / 8][i / 2 % 4];
            __m128i eight = i % 2 ? _mm256_extracti128_si256(both, 1) : _mm256_castsi256_si128(both);
            float *to = gradient + i / 8 * HALF + d + i % 8 * 8;
            _mm256_storeu_ps(to, _mm256_fmadd_ps(_mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(eight)),
                                                 _mm256_set1_ps(32768 / scale), _mm256_loadu_ps(to)));
        }
    }
}

AVX2 static void pull_avx2(float *gradient, const float *v, const packed *vectors, attraction a)
{
    float own_unit = fmaxf(sqrtf(vector_dot(v, v, DIMENSIONS)), 1e-6f) / OWN_LENGTH;
    int16_t own[DIMENSIONS];
    for (size_t d = 0; d < DIMENSIONS; d++)
        own[d] = (int16_t)rintf(v[d] * (1 / own_unit));
    for (size_t first = 0; first < a.count; first += GROUP) {
        size_t count = MIN(GROUP, a.count - first);
        const int16_t *rows[2 * GROUP]; /* This group and the next. Past the end, the last context repeats. */
        float dots[GROUP], forces[GROUP] = {0}, units[GROUP], force_sum = 0;
        for (size_t k = 0; k < 2 * GROUP; k++)
            rows[k] = vectors[a.contexts[MIN(first + k, a.count - 1)]].cells;
        for (size_t k = 0; k < count; k++)
            units[k] = a.units[a.contexts[first + k]];
        for (size_t k = 0; k < count; k += 8)
            _mm256_storeu_ps(dots + k, dots_of(own, rows + k));
        for (size_t k = 0; k < count; k++)
            forces[k] =
                (a.targets[first + k] - a.weights[first + k] * dots[k] * own_unit * units[k]) * units[k];
        for (size_t k = 0; k < GROUP; k += 4)
            force_sum +=
                (fabsf(forces[k]) + fabsf(forces[k + 1])) + (fabsf(forces[k + 2]) + fabsf(forces[k + 3]));
        if (force_sum > 1e-30f)
            add_group(gradient, rows, rows + GROUP, forces, force_sum, count);
    }
}
#endif

sparse_gradient_fn *sparse_gradient_best(void)
{
#if HAVE_AVX2
    if (vector_best() == &vector_avx2)
        return pull_avx2;
#endif
    return sparse_gradient_plain;
}
