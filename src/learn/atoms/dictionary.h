/* Online dictionary learning, after Mairal et al. (2010). A mini-batch is coded, and each atom then takes a
 * step of block coordinate descent:
 *
 *     h_j += Σ α_j²        A_j += 0.6 · Σ α_j · residual / h_j        A_j /= |A_j|
 *
 * The paper keeps the whole matrix Σ ααᵀ; codes this sparse leave little off its diagonal h. The step is
 * shortened, because all the atoms of a code take up the same residual at once. Since the vectors move too, h
 * forgets, which also keeps the steps from shrinking for ever. */
#pragma once

#include "base/codec.h"
#include "base/pool.h"
#include "learn/atoms/sparse_coder.h"

enum { ATOMS_MAX = 2000 };

/* Open to read. */
typedef struct {
    uint32_t count, dimensions;
    float *atoms;
    float *usage;   /* h */
    float *anchors; /* Where each atom stood when it got its id. */
    uint64_t *ids, *parents;
    uint64_t next_id;
} dictionary;

/* Numbered vectors to code, and where their codes go: CODE_SIZE entries for each number. */
typedef struct {
    void (*fetch)(const void *context, uint32_t number, float *out); /* Called from any thread. */
    const void *context;
    uint16_t *code_atoms;
    float *code_weights;
} samples;

dictionary dictionary_new(uint32_t dimensions);
dictionary dictionary_copy(const dictionary *d);
void dictionary_free(dictionary *d);

/* Puts a unit vector in an atom's place, or at `count` to add one. It has no id until dictionary_settle. */
void dictionary_plant(dictionary *d, uint32_t atom, const float *direction);
/* Codes the listed samples, and returns the mean square of their residuals. */
double dictionary_code(const dictionary *d, samples s, const uint32_t *list, size_t count, pool *threads);
/* Codes them and learns from them. h keeps the share `memory` of its value over the whole list. */
double dictionary_learn(dictionary *d, samples s, const uint32_t *list, size_t count, float memory,
                        pool *threads);

/* Codes them, and moves only the atoms that have no id yet. */
void dictionary_nurse(dictionary *d, samples s, const uint32_t *list, size_t count, pool *threads);

/* Draws each atom back to within this cosine of where it was before, and all the way if it has gone too far
 * from its anchor to keep its id. */
void dictionary_rein(dictionary *d, const float *before, float cosine_min);
/* Gives ids to planted atoms, and new ids to those too far from their anchors to mean the same. Returns how
 * many of the latter. */
uint32_t dictionary_settle(dictionary *d);

void dictionary_offset_ids(dictionary *d, uint64_t offset);

void dictionary_save(const dictionary *d, sink *s);
/* Fills an empty dictionary. */
void dictionary_load(dictionary *d, source *s);
