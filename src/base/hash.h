/* Hashing and random numbers. Both are part of the stored formats: changing either changes every model. */
#pragma once

#include "base/span.h"

#include <stdint.h>

/* XXH3, 64 bits, seed 0. A word's hash is this, of its normalised spelling. */
uint64_t hash_bytes(span bytes);

/* Scrambles a number (the finaliser of SplitMix64). */
static inline uint64_t hash_mix(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9u;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebu;
    return x ^ (x >> 31);
}

/* Depends on the order of a and b. */
static inline uint64_t hash_pair(uint64_t a, uint64_t b)
{
    return hash_mix(a * 0x9e3779b97f4a7c15u + b + 0x632be59bd9b4e019u);
}

/* Uniform in [0, 1). */
static inline float hash_unit(uint64_t hash)
{
    return (float)(hash >> 40) * 0x1p-24f;
}

/* A stream of random numbers. Start it as (rng){seed}. */
typedef struct {
    uint64_t state;
} rng;

static inline uint64_t rng_next(rng *r)
{
    return hash_mix(r->state += 0x9e3779b97f4a7c15u);
}

static inline float rng_unit(rng *r)
{
    return hash_unit(rng_next(r));
}

static inline uint32_t rng_below(rng *r, uint32_t bound)
{
    return (uint32_t)(((rng_next(r) >> 32) * bound) >> 32);
}

float rng_normal(rng *r);
void rng_shuffle(rng *r, uint32_t *items, size_t count);
