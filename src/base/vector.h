/* Kernels on vectors of any length. Each runs its AVX2 version where the CPU has AVX2, FMA and F16C. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint16_t half; /* IEEE 754 binary16. */

typedef struct {
    const char *name;
    float (*dot)(const float *a, const float *b, size_t n);
    float (*dot_half)(const float *a, const half *b, size_t n);
    void (*add)(float *sum, float scale, const float *v, size_t n);
    void (*from_half)(float *out, const half *v, size_t n);
    void (*to_half)(half *out, const float *v, size_t n);
    void (*to_bytes)(int8_t *out, float scale, const float *v, size_t n);
    float (*peak)(const float *v, size_t n);
    size_t (*argmax)(const float *v, size_t n);
} vector_kernels;

extern const vector_kernels vector_plain; /* The reference. */
const vector_kernels *vector_best(void);

#if defined(__x86_64__) && SENSEWIRE_SIMD
#define HAVE_AVX2 1
/* The thread sanitizer, which cannot see into BLAS either, would make the kernels tens of times slower. */
#define AVX2 __attribute__((target("avx2,fma,f16c"), no_sanitize("thread")))
extern const vector_kernels vector_avx2;
#else
#define HAVE_AVX2 0
#endif

static inline float vector_dot(const float *a, const float *b, size_t n)
{
    return vector_best()->dot(a, b, n);
}

static inline float vector_dot_half(const float *a, const half *b, size_t n)
{
    return vector_best()->dot_half(a, b, n);
}

/* sum += scale · v */
static inline void vector_add(float *sum, float scale, const float *v, size_t n)
{
    vector_best()->add(sum, scale, v, n);
}

static inline void vector_from_half(float *out, const half *v, size_t n)
{
    vector_best()->from_half(out, v, n);
}

/* Rounds to nearest, ties to even. */
static inline void vector_to_half(half *out, const float *v, size_t n)
{
    vector_best()->to_half(out, v, n);
}

/* scale · v, rounded to nearest and held within the range of a byte. */
static inline void vector_to_bytes(int8_t *out, float scale, const float *v, size_t n)
{
    vector_best()->to_bytes(out, scale, v, n);
}

/* The largest absolute value. */
static inline float vector_peak(const float *v, size_t n)
{
    return vector_best()->peak(v, n);
}

/* The first place of the largest value; 0 if there is none. */
static inline size_t vector_argmax(const float *v, size_t n)
{
    return vector_best()->argmax(v, n);
}

void vector_scale(float *v, float scale, size_t n);
/* Scales to unit length and returns the length it had. A zero vector stays zero. */
float vector_normalise(float *v, size_t n);
