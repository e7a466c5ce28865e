#include "base/hash.h"

#include <math.h>
#include <xxhash.h>

uint64_t hash_bytes(span bytes)
{
    return XXH3_64bits(bytes.data, bytes.size);
}

float rng_normal(rng *r)
{
    float radius = sqrtf(-2 * logf(1 - rng_unit(r)));
    return radius * cosf(2 * (float)M_PI * rng_unit(r));
}

void rng_shuffle(rng *r, uint32_t *items, size_t count)
{
    for (size_t i = count; i > 1; i--) {
        uint32_t j = rng_below(r, (uint32_t)i), item = items[j];
        items[j] = items[i - 1];
        items[i - 1] = item;
    }
}
