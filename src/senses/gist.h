/* What a cluster of uses says about the meaning of the term: the words nearest to both. */
#pragma once

#include "senses/circle.h"

enum { GIST_WORDS = 10 };
enum { GIST_KIN = 300 }; /* The terms at the head of the circle. */

typedef struct {
    float direction[DIMENSIONS_MAX]; /* The mean of its words. */
    float clarity;                   /* Their mean cosine with the cluster. */
    float vagueness;                 /* The share of them that are vague. */
    /* A word's bond is its cosine with the cluster times that with the term. */
    float bond;                /* The mean for its words. */
    float kin_bonds[GIST_KIN]; /* For each of the term's kin, or 0 past the end of the circle. */
    float weight; /* For winnow: its coefficient, when the term is written as a sum of the clusters. */
} gist;

/* For each term of the circle, how fit it is to be in a gist. The caller frees the result. */
float *gist_appeals(const lens *l, const circle *around);
/* `centre` is the cluster's direction. */
void gist_find(gist *out, const lens *l, const circle *around, const float *appeals, const float *centre);
