#include "embed/pull.h"

void pull_plain(float *gradient, const float *v, const half *vectors, attraction a)
{
    for (size_t j = 0; j < a.count; j++) {
        const half *context = vectors + (size_t)a.contexts[j] * DIMENSIONS;
        float force = a.targets[j] - a.weights[j] * vector_dot_half(v, context, DIMENSIONS);
        vector_add_half(gradient, force, context, DIMENSIONS);
    }
}

#if HAVE_AVX2
#include <immintrin.h>

enum { GROUP = 8 };

/* Eight contexts at a time share each load of v, and each load and store of the gradient. */
AVX2 static void pull_avx2(float *gradient, const float *v, const half *vectors, attraction a)
{
    size_t j = 0;
    for (; j + GROUP <= a.count; j += GROUP) {
        const half *rows[GROUP], *next[GROUP];
        __m256 sums[GROUP] = {0};
        for (size_t k = 0; k < GROUP; k++) {
            rows[k] = vectors + (size_t)a.contexts[j + k] * DIMENSIONS;
            next[k] = vectors + (size_t)a.contexts[j + k + GROUP < a.count ? j + k + GROUP : j] * DIMENSIONS;
        }
        for (size_t d = 0; d < DIMENSIONS; d += 8) {
            __m256 own = _mm256_loadu_ps(v + d);
            __builtin_prefetch(next[d / 8 % 4] + d / 32 * 32);
            for (size_t k = 0; k < GROUP; k++)
                sums[k] = _mm256_fmadd_ps(
                    own, _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)(rows[k] + d))), sums[k]);
        }
        __m256 low = _mm256_hadd_ps(_mm256_hadd_ps(sums[0], sums[1]), _mm256_hadd_ps(sums[2], sums[3]));
        __m256 high = _mm256_hadd_ps(_mm256_hadd_ps(sums[4], sums[5]), _mm256_hadd_ps(sums[6], sums[7]));
        __m256 dots =
            _mm256_add_ps(_mm256_permute2f128_ps(low, high, 0x20), _mm256_permute2f128_ps(low, high, 0x31));
        __m256 forces =
            _mm256_fnmadd_ps(_mm256_loadu_ps(a.weights + j), dots, _mm256_loadu_ps(a.targets + j));
        __m256 spread[GROUP];
        for (int k = 0; k < GROUP; k++)
            spread[k] = _mm256_permutevar8x32_ps(forces, _mm256_set1_epi32(k));
        for (size_t d = 0; d < DIMENSIONS; d += 8) {
            __m256 sum = _mm256_loadu_ps(gradient + d);
            __builtin_prefetch(next[4 + d / 8 % 4] + d / 32 * 32);
            for (size_t k = 0; k < GROUP; k++)
                sum = _mm256_fmadd_ps(spread[k],
                                      _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)(rows[k] + d))), sum);
            _mm256_storeu_ps(gradient + d, sum);
        }
    }
    pull_plain(gradient, v, vectors, (attraction){a.contexts + j, a.weights + j, a.targets + j, a.count - j});
}
#endif

pull_fn *pull_best(void)
{
#if HAVE_AVX2
    if (vector_best() == &vector_avx2)
        return pull_avx2;
#endif
    return pull_plain;
}
