/* Kernels on vectors of SPACE_DIMENSIONS bytes. The plain and AVX2 versions give the same results. */
#pragma once

#include "drift/basis.h"

enum {
    POINT_LENGTH = 100, /* Of a blend. */
    BLEND_PARTS = 8,
};

typedef int8_t point[SPACE_DIMENSIONS];

typedef struct {
    /* The weighted sum of the parts, scaled to POINT_LENGTH. The sum is held within 16 bits. */
    void (*blend)(const int8_t *const parts[BLEND_PARTS], const uint8_t weights[BLEND_PARTS], point out);
    /* The sum of the points at some places, which must fit 16 bits. */
    void (*sum)(const point *points, const uint16_t *places, size_t count, float scale, float *out);
    /* Each point's product with a vector of length 1 or less. */
    void (*project)(const point *points, size_t count, const float *direction, float scale, float *out);
} point_kernels;

extern const point_kernels points_plain;
const point_kernels *points_best(void);
