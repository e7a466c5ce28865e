/* Products of vectors with unit atoms in 8-bit arithmetic. They are right to about 0.003, which is enough to
 * choose atoms by, and come several times faster than sgemm's.
 *
 * Both sides are scaled to a length of at most 176, so that a product fits in 16 bits. The partial sums may
 * overflow on the way: they wrap, and the total is still exact. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { SCREEN_PANEL = 32, SCREEN_PROBES = 4, SCREEN_DIMENSIONS_MAX = 1024 };

/* Atoms as bytes, offset by 128. */
typedef struct {
    uint32_t count, dimensions;
    size_t padded_count, padded_dimensions; /* Multiples of SCREEN_PANEL. */
    float scale;
    uint8_t *rows;
    uint8_t
        *panels; /* For each SCREEN_PANEL atoms, for each two dimensions, for each atom, those two bytes. */
} screen;

/* A vector as signed bytes. */
typedef struct {
    int8_t bytes[SCREEN_DIMENSIONS_MAX];
    uint16_t bias; /* What undoes the atoms' offset. */
    float scale;   /* A product of 1 comes out as this. */
} probe;

screen screen_new(uint32_t count, uint32_t dimensions);
void screen_free(screen *s);
/* Sets or changes one atom. Threads may set different ones at once. */
void screen_set(screen *s, uint32_t atom, const float *row);
void screen_probe(const screen *s, const float *vector, probe *out);

typedef struct {
    /* The products of SCREEN_PROBES probes with every atom: padded_count for each. */
    void (*all)(const screen *s, const probe *probes, int16_t *products);
    /* The products of one probe with the listed atoms. */
    void (*some)(const screen *s, const probe *p, const uint16_t *atoms, size_t count, int16_t *products);
    /* Lists the places, among a multiple of SCREEN_PANEL, that reach the bar. Returns how many. */
    size_t (*reaching)(const int16_t *products, size_t count, int16_t bar, uint16_t *places);
} screen_kernels;

extern const screen_kernels screen_plain; /* The reference. */
const screen_kernels *screen_best(void);
