/* A cluster's topic signature (after Lin and Hovy, 2000): what its uses say about the meaning of the term, as
 * the words nearest to both. */
#pragma once

#include "meaning/senses/related.h"

enum { SIGNATURE_WORDS = 10 };
enum { SIGNATURE_KIN = 300 }; /* The terms at the head of the related terms. */

typedef struct {
    ranked words[SIGNATURE_WORDS]; /* Terms, best first. */
    size_t word_count;
    float direction[DIMENSIONS_MAX]; /* The mean of its words. */
    float clarity;                   /* Their mean cosine with the cluster. */
    float vagueness;                 /* The share of them that are vague. */
    /* A word's bond is its cosine with the cluster times that with the term. */
    float bond;                     /* The mean for its words. */
    float kin_bonds[SIGNATURE_KIN]; /* For each of the term's kin, or 0 past the end of the related terms. */
    float weight; /* For prune: its coefficient, when the term is written as a sum of the clusters. */
} signature;

/* For each term of the related terms, how fit it is to be in a signature. The caller frees the result. */
float *signature_appeals(const encoder *e, const related_terms *around);
/* `centre` is the cluster's direction. `cosines` are its with the related terms, or NULL if not yet known. */
void signature_find(signature *out, const encoder *e, const related_terms *around, const float *appeals,
                    const float *centre, const float *cosines);
