#include "base/vector.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

static float float_of(half h)
{
    int exponent = h >> 10 & 31, fraction = h & 1023;
    float size = (float)fraction * 0x1p-24f;
    if (exponent) {
        uint32_t bits = (uint32_t)(exponent == 31 ? 255 : exponent + 112) << 23 | (uint32_t)fraction << 13;
        memcpy(&size, &bits, sizeof size);
    }
    return h >> 15 ? -size : size;
}

static half half_of(float value)
{
    half sign = signbit(value) ? 0x8000 : 0;
    float size = fabsf(value);
    if (!(size < 65520))
        return sign | (isnan(size) ? 0x7e00 : 0x7c00);
    /* Count in steps of the last place. A carry out of the fraction raises the exponent, as it should. */
    int exponent = size < 0x1p-14f ? -14 : ilogbf(size);
    return sign | (half)(((exponent + 14) << 10) + (int)rintf(ldexpf(size, 10 - exponent)));
}

static float dot(const float *a, const float *b, size_t n)
{
    float sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

static float dot_half(const float *a, const half *b, size_t n)
{
    float sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += a[i] * float_of(b[i]);
    return sum;
}

static three_dots dots_half(const half *v, const float *first, const float *second, size_t n)
{
    float own = 0;
    for (size_t i = 0; i < n; i++)
        own += float_of(v[i]) * float_of(v[i]);
    return (three_dots){own, dot_half(first, v, n), dot_half(second, v, n)};
}

static void add(float *sum, float scale, const float *v, size_t n)
{
    for (size_t i = 0; i < n; i++)
        sum[i] += scale * v[i];
}

static void add_halves(float *sum, const float *scales, const half *const *rows, size_t count, size_t n)
{
    for (size_t k = 0; k < count; k++)
        for (size_t i = 0; i < n; i++)
            sum[i] += scales[k] * float_of(rows[k][i]);
}

static void scale_by(float *v, float scale, size_t n)
{
    for (size_t i = 0; i < n; i++)
        v[i] *= scale;
}

static void from_half(float *out, const half *v, size_t n)
{
    for (size_t i = 0; i < n; i++)
        out[i] = float_of(v[i]);
}

static void to_half(half *out, const float *v, size_t n)
{
    for (size_t i = 0; i < n; i++)
        out[i] = half_of(v[i]);
}

static void to_bytes(int8_t *out, float scale, const float *v, size_t n)
{
    for (size_t i = 0; i < n; i++)
        out[i] = (int8_t)rintf(fminf(fmaxf(scale * v[i], INT8_MIN), INT8_MAX));
}

static float peak(const float *v, size_t n)
{
    float most = 0;
    for (size_t i = 0; i < n; i++)
        most = fabsf(v[i]) > most ? fabsf(v[i]) : most;
    return most;
}

static size_t argmax(const float *v, size_t n)
{
    size_t best = 0;
    for (size_t i = 1; i < n; i++)
        if (v[i] > v[best])
            best = i;
    return best;
}

const vector_kernels vector_plain = {"plain",  dot,       dot_half, dots_half, add,  add_halves,
                                     scale_by, from_half, to_half,  to_bytes,  peak, argmax};

void vector_clear(float *v, size_t n)
{
    memset(v, 0, n * sizeof *v);
}

void vector_products(float *out, const float *a, size_t a_count, const float *b, size_t b_count, size_t n)
{
    if (a_count && b_count)
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)a_count, (int)b_count, (int)n, 1, a, (int)n,
                    b, (int)n, 0, out, (int)b_count);
}

float vector_normalise(float *v, size_t n)
{
    float length = sqrtf(vector_dot(v, v, n));
    if (length > 0)
        vector_scale(v, 1 / length, n);
    return length;
}
