/* The atoms that may be senses of a term. */
#pragma once

#include "meaning/senses/mixture.h"

enum { SEEDS_MAX = 24 };

/* Atoms, with their cosines to the term. */
typedef struct {
    ranked *atoms;
    size_t count;
} near_atoms;

/* The atoms that the term leans towards at all. Free `atoms` afterwards. */
near_atoms leanings_of(const encoder *e);

/* Adds up to SEEDS_MAX clusters: for the atoms of the term's code and of its plural's, and for those that
 * it leans towards and that best cover its uses. */
void seeds_plant(mixture *m, const encoder *e);
