/* The interface that the sparse coders share, so that codings.py can run any of them:
 *
 *   PROGRAM DIMENSIONS PASSES THREADS VECTORS ATOMS CODES TIMES
 *
 * VECTORS and ATOMS hold rows of floats. ATOMS is read as the start, and written after PASSES passes of
 * learning, which may be 0. CODES gets a `code` for each vector, and TIMES the wall and CPU seconds of the
 * work as two doubles. */
#pragma once

#include "base/clock.h"
#include "base/pool.h"
#include "learn/atoms/code.h"
#include "learn/atoms/int8_screen.h"
#include "program.h"

#include <cblas.h>

typedef struct {
    uint32_t atoms[CODE_SIZE];
    float weights[CODE_SIZE]; /* An unused place has atom 0 and weight 0. */
} code;

typedef struct {
    size_t dimensions, vector_count, atom_count;
    unsigned passes;
    pool *threads;
    float *vectors, *atoms;
    code *codes;
} coding_job;

static inline int coding_main(int argc, char **argv, void (*work)(const coding_job *job))
{
    if (argc != 8)
        give_up(argv[0], "needs DIMENSIONS PASSES THREADS VECTORS ATOMS CODES TIMES");
    openblas_set_num_threads(1);
    coding_job job = {.dimensions = number_argument(argv[1], 1, SCREEN_DIMENSIONS_MAX),
                      .passes = number_argument(argv[2], 0, 1000),
                      .threads = pool_new(number_argument(argv[3], 1, 1024))};
    size_t row_bytes = job.dimensions * sizeof(float);
    job.vectors = read_items(argv[4], row_bytes, &job.vector_count);
    job.atoms = read_items(argv[5], row_bytes, &job.atom_count);
    job.codes = NEW(code, job.vector_count);

    double wall_s = clock_steady_s(), cpu_s = cpu_clock_s();
    work(&job);
    double times[] = {clock_steady_s() - wall_s, cpu_clock_s() - cpu_s};

    write_items(argv[5], job.atoms, row_bytes, job.atom_count);
    write_items(argv[6], job.codes, sizeof *job.codes, job.vector_count);
    write_items(argv[7], times, sizeof *times, COUNT_OF(times));
    pool_free(job.threads);
    free(job.vectors);
    free(job.atoms);
    free(job.codes);
    return 0;
}
