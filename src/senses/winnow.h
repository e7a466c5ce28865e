/* From clusters of uses to senses: those that are one meaning in different subjects are merged, and those
 * that the term's vector and uses do not bear out are dropped. */
#pragma once

#include "senses/circle.h"
#include "senses/mixture.h"

enum { GIST_WORDS = 10 };

/* What a cluster says about the meaning of the term. */
typedef struct {
    ranked
        words[GIST_WORDS]; /* Places in the circle, of the words nearest to both the cluster and the term. */
    size_t word_count;
    float direction[DIMENSIONS_MAX]; /* Their mean. */
    float clarity;                   /* Their mean cosine with the cluster. */
    float vagueness;                 /* The share of them that are vague. */
    float weight;                    /* Its coefficient, when the term is written as a sum of the clusters. */
} gist;

/* Leaves at most `limit` clusters, born ones among them, and at least one if there was one. `gists` has room
 * for CLUSTERS_MAX, and gets one for each that is left. */
void winnow(mixture *m, const lens *l, const circle *around, size_t limit, gist *gists);
