/* The natural logarithm of a positive number, to within 1e-4, in a form that the compiler can vectorise. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

static inline float quick_log(float x)
{
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    float exponent = (float)((int32_t)(bits >> 23) - 127), fraction;
    bits = (bits & 0x7fffff) | 0x3f800000;
    memcpy(&fraction, &bits, sizeof fraction);
    float z = (fraction - 1) / (fraction + 1), zz = z * z;
    return exponent * (float)M_LN2 + z * (2 + zz * (0.6657f + zz * 0.4420f));
}
