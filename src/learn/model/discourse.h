/* Keeps the atoms of discourse, and each term's code, in step with an embedding. */
#pragma once

#include "base/hash.h"
#include "learn/atoms/dictionary.h"
#include "learn/model/lexicon.h"
#include "learn/sketch/vocabulary.h"

/* Open to read. */
typedef struct {
    dictionary dictionary;
    float *centre;
    uint32_t term_count;
    uint16_t *code_atoms;
    float *code_weights;
    uint32_t moves_until_centring;
} discourse;

/* What a call works on. */
typedef struct {
    const vocabulary *terms;
    const half *vectors;
    rng *random;
    pool *threads;
} discourse_input;

discourse discourse_new(uint32_t dimensions);
discourse discourse_copy(const discourse *d);
void discourse_free(discourse *d);

/* A view of it all, with no time and no count of tokens. */
lexicon discourse_view(const discourse *d, const vocabulary *terms, const half *vectors);

/* Recodes the terms whose vectors moved, which must include every new one, and leaves the atoms alone. */
void discourse_recode(discourse *d, discourse_input in, const uint32_t *moved, size_t count);
/* Also learns from them, adds atoms as the vocabulary grows, and replaces those that fell out of use. Returns
 * how many atoms were retired. */
uint32_t discourse_learn(discourse *d, discourse_input in, const uint32_t *moved, size_t count);
/* Learns from the whole vocabulary, and recodes it. No atom is added or gets a new id. */
void discourse_polish(discourse *d, discourse_input in);
void discourse_renumber(discourse *d, const renumbering *change);

void discourse_save(const discourse *d, sink *s);
/* Fills an empty discourse. */
void discourse_load(discourse *d, uint32_t term_count, source *s);
