#include "learn/atoms/int8_screen.h"

#include "base/memory.h"
#include "base/vector.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum {
    LENGTH = 176,
    OFFSET = 128,
    ATOM_BYTE_MAX = 127,
    PROBE_BYTE_MAX = 63
}; /* 2 · 255 · 63 fits 16 bits. */

static size_t padded(size_t count)
{
    return (count + SCREEN_PANEL - 1) / SCREEN_PANEL * SCREEN_PANEL;
}

screen screen_new(uint32_t count, uint32_t dimensions)
{
    assert(dimensions <= SCREEN_DIMENSIONS_MAX);
    /* With few dimensions, one of them may hold all of an atom's length. */
    screen s = {
        count, dimensions, padded(count), padded(dimensions), dimensions < 128 ? ATOM_BYTE_MAX : LENGTH,
        NULL,  NULL};
    size_t size = s.padded_count * s.padded_dimensions;
    s.rows = memset(memory_resize(NULL, size, 1), OFFSET, size);
    s.panels = COPY(s.rows, size);
    return s;
}

void screen_free(screen *s)
{
    free(s->rows);
    free(s->panels);
}

void screen_set(screen *s, uint32_t atom, const float *row)
{
    uint8_t *bytes = s->rows + atom * s->padded_dimensions;
    uint8_t *panel =
        s->panels + (atom - atom % SCREEN_PANEL) * s->padded_dimensions + 2 * (atom % SCREEN_PANEL);
    vector_to_bytes((int8_t *)bytes, s->scale, row, s->dimensions);
    for (size_t d = 0, n = s->dimensions; d < n; d++)
        bytes[d] ^= OFFSET;
    for (size_t d = 0, n = s->dimensions; d < n; d += 2)
        memcpy(panel + d * SCREEN_PANEL, bytes + d, 2);
}

void screen_probe(const screen *s, const float *vector, probe *out)
{
    size_t n = s->dimensions;
    float length = sqrtf(vector_dot(vector, vector, n));
    float scale = length > 0 ? fminf(LENGTH / length, PROBE_BYTE_MAX / vector_peak(vector, n)) : 1;
    vector_to_bytes(out->bytes, scale, vector, n);
    memset(out->bytes + n, 0, s->padded_dimensions - n);
    int16_t sum = 0;
    for (size_t d = 0; d < n; d++)
        sum = (int16_t)(sum + out->bytes[d]);
    out->bias = (uint16_t)(-OFFSET * sum);
    out->scale = scale * s->scale;
}

static int16_t product(const screen *s, const probe *p, size_t atom)
{
    const uint8_t *row = s->rows + atom * s->padded_dimensions;
    uint16_t sum = p->bias;
    for (size_t d = 0; d < s->padded_dimensions; d++)
        sum = (uint16_t)(sum + row[d] * p->bytes[d]);
    return (int16_t)sum;
}

static void all_plain(const screen *s, const probe *probes, int16_t *products)
{
    for (size_t i = 0; i < SCREEN_PROBES; i++)
        for (size_t atom = 0; atom < s->padded_count; atom++)
            *products++ = product(s, &probes[i], atom);
}

static void some_plain(const screen *s, const probe *p, const uint16_t *atoms, size_t count,
                       int16_t *products)
{
    for (size_t i = 0; i < count; i++)
        products[i] = product(s, p, atoms[i]);
}

static size_t reaching_plain(const int16_t *products, size_t count, int16_t bar, uint16_t *places)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        if (products[i] >= bar)
            places[found++] = (uint16_t)i;
    return found;
}

const screen_kernels screen_plain = {all_plain, some_plain, reaching_plain};

#if HAVE_AVX2
#include <immintrin.h>

AVX2 static __m256i load(const void *bytes)
{
    return _mm256_loadu_si256(bytes);
}

AVX2 static void all_avx2(const screen *s, const probe *probes, int16_t *products)
{
    /* Each two bytes twice over, as a broadcast of 32 bits is only a load. */
    uint32_t doubled[SCREEN_PROBES][SCREEN_DIMENSIONS_MAX / 2];
    size_t steps = s->padded_dimensions / 2;
    for (size_t i = 0; i < SCREEN_PROBES; i++) {
        for (size_t step = 0; step < steps; step++) {
            uint16_t two;
            memcpy(&two, probes[i].bytes + 2 * step, sizeof two);
            doubled[i][step] = two * 0x10001u;
        }
    }
    const uint8_t *panel = s->panels;
    for (size_t first = 0; first < s->padded_count; first += SCREEN_PANEL) {
        __m256i sums[SCREEN_PROBES][2];
        for (size_t i = 0; i < SCREEN_PROBES; i++)
            sums[i][0] = sums[i][1] = _mm256_set1_epi16((short)probes[i].bias);
        for (size_t step = 0; step < steps; step++, panel += 2 * SCREEN_PANEL) {
            __m256i low = load(panel), high = load(panel + SCREEN_PANEL);
            for (size_t i = 0; i < SCREEN_PROBES; i++) {
                __m256i two = _mm256_set1_epi32((int)doubled[i][step]);
                sums[i][0] = _mm256_add_epi16(sums[i][0], _mm256_maddubs_epi16(low, two));
                sums[i][1] = _mm256_add_epi16(sums[i][1], _mm256_maddubs_epi16(high, two));
                __asm__("" : "+x"(sums[i][0]), "+x"(sums[i][1])); /* Or gcc keeps two copies of each sum. */
            }
        }
        for (size_t i = 0; i < SCREEN_PROBES; i++)
            for (size_t side = 0; side < 2; side++)
                _mm256_storeu_si256((__m256i *)(products + i * s->padded_count + first) + side,
                                    sums[i][side]);
    }
}

AVX2 static void some_avx2(const screen *s, const probe *p, const uint16_t *atoms, size_t count,
                           int16_t *products)
{
    for (size_t i = 0; i < count; i++) {
        const uint8_t *row = s->rows + atoms[i] * s->padded_dimensions;
        __m256i sum = _mm256_setzero_si256();
        for (size_t d = 0; d < s->padded_dimensions; d += sizeof sum)
            sum = _mm256_add_epi16(sum, _mm256_maddubs_epi16(load(row + d), load(p->bytes + d)));
        __m128i folded = _mm_add_epi16(_mm256_castsi256_si128(sum), _mm256_extracti128_si256(sum, 1));
        folded = _mm_add_epi16(folded, _mm_srli_si128(folded, 8));
        folded = _mm_add_epi16(folded, _mm_srli_si128(folded, 4));
        uint32_t two = (uint32_t)_mm_cvtsi128_si32(folded);
        products[i] = (int16_t)(two + (two >> 16) + p->bias);
    }
}

AVX2 static size_t reaching_avx2(const int16_t *products, size_t count, int16_t bar, uint16_t *places)
{
    size_t found = 0;
    __m256i bars = _mm256_set1_epi16(bar);
    for (size_t first = 0; first < count; first += SCREEN_PANEL) {
        __m256i below = _mm256_packs_epi16(_mm256_cmpgt_epi16(bars, load(products + first)),
                                           _mm256_cmpgt_epi16(bars, load(products + first + 16)));
        for (uint32_t bits = ~(uint32_t)_mm256_movemask_epi8(_mm256_permute4x64_epi64(below, 0xd8)); bits;
             bits &= bits - 1)
            places[found++] = (uint16_t)(first + (size_t)__builtin_ctz(bits));
    }
    return found;
}

static const screen_kernels screen_avx2 = {all_avx2, some_avx2, reaching_avx2};
#endif

const screen_kernels *screen_best(void)
{
#if HAVE_AVX2
    if (vector_best() == &vector_avx2)
        return &screen_avx2;
#endif
    return &screen_plain;
}
