/* The dense part of the objective, which all pairs of words share through one small matrix. */
#pragma once

#include "learn/embed/embedding.h"

enum { GRAM_SIZE = DIMENSIONS * DIMENSIONS, BLOCK = 128 };

/* N, the total of the words' rows, and at least 1. */
double gram_total(const vocabulary *terms, const pairs *counts);
/* a_i for a term with this row total. */
float gram_weight(float row_total, double total);

/* Zeroes the upper triangle. */
void gram_clear(float *sum);
/* Adds sign · Σ weights[i] · rows[i] rows[i]ᵀ to the upper triangle of `sum`. Spoils the rows. */
void gram_add_rows(float *sum, float sign, float *rows, const float *weights, size_t count);
/* Adds `count` upper triangles to a whole matrix, in their order. */
void gram_collect(float *gram, const float *parts, size_t count);
/* Adds the terms from `first` on to the embedding's matrix. From 0, it starts the matrix afresh. */
void gram_include(embedding *e, uint32_t first, pool *threads);
/* (G + εI)⁻¹, where ε is 1% of the mean diagonal plus the ridge. */
void gram_invert(const float *gram, float ridge, float *out);
