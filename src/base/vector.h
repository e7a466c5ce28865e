/* Kernels on vectors of any length. Each runs its AVX2 version where the CPU has AVX2, FMA and F16C. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint16_t half; /* IEEE 754 binary16. */

/* A vector's products with itself and with two others. */
typedef struct {
    float own, first, second;
} three_dots;

typedef struct {
    const char *name;
    float (*dot)(const float *a, const float *b, size_t n);
    float (*dot_half)(const float *a, const half *b, size_t n);
    three_dots (*dots_half)(const half *v, const float *first, const float *second, size_t n);
    void (*add)(float *sum, float scale, const float *v, size_t n);
    void (*add_halves)(float *sum, const float *scales, const half *const *rows, size_t count, size_t n);
    void (*scale)(float *v, float scale, size_t n);
    void (*from_half)(float *out, const half *v, size_t n);
    void (*to_half)(half *out, const float *v, size_t n);
    void (*to_bytes)(int8_t *out, float scale, const float *v, size_t n);
    float (*peak)(const float *v, size_t n);
    size_t (*argmax)(const float *v, size_t n);
} vector_kernels;

extern const vector_kernels vector_plain; /* The reference. */

#if defined(__x86_64__) && SENSEWIRE_SIMD
#define HAVE_AVX2 1
/* The thread sanitizer, which cannot see into BLAS either, would make the kernels tens of times slower. */
#define AVX2 __attribute__((target("avx2,fma,f16c"), no_sanitize("thread")))
extern const vector_kernels vector_avx2;
#else
#define HAVE_AVX2 0
#endif

static inline const vector_kernels *vector_best(void)
{
#if HAVE_AVX2
    /* Every CPU with AVX2 and FMA has F16C, which not every compiler can ask about. */
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return &vector_avx2;
#endif
    return &vector_plain;
}

static inline float vector_dot(const float *a, const float *b, size_t n)
{
    return vector_best()->dot(a, b, n);
}

static inline float vector_dot_half(const float *a, const half *b, size_t n)
{
    return vector_best()->dot_half(a, b, n);
}

static inline three_dots vector_dots_half(const half *v, const float *first, const float *second, size_t n)
{
    return vector_best()->dots_half(v, first, second, n);
}

/* sum += scale · v */
static inline void vector_add(float *sum, float scale, const float *v, size_t n)
{
    vector_best()->add(sum, scale, v, n);
}

/* sum += Σ scales[k] · rows[k] */
static inline void vector_add_halves(float *sum, const float *scales, const half *const *rows, size_t count,
                                     size_t n)
{
    vector_best()->add_halves(sum, scales, rows, count, n);
}

static inline void vector_scale(float *v, float scale, size_t n)
{
    vector_best()->scale(v, scale, n);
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

/* Asks for memory that will soon be read. */
static inline void vector_prefetch(const void *v, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += 64)
        __builtin_prefetch((const char *)v + at);
}

/* For a short vector in a hot loop, which the compiler would clear by a slower string instruction. */
void vector_clear(float *v, size_t n);
/* The product of each of a's rows with each of b's: out[i · b_count + j] = a_i · b_j. */
void vector_products(float *out, const float *a, size_t a_count, const float *b, size_t b_count, size_t n);
/* Scales to unit length and returns the length it had. A zero vector stays zero. */
float vector_normalise(float *v, size_t n);
